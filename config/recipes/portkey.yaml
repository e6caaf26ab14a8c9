# A model behind Portkey's gateway.
#   PORTKEY_URL      https://api.portkey.ai, or your own gateway
#   PORTKEY_API_KEY
#   PORTKEY_CONFIG   the id or the JSON of a config that names the provider, its key and the cache
#
# Replaying through a cache fills it: see "Caches" in docs/targets.md.
#
# This was checked against Portkey's docs and Portkey-AI/gateway's middlewares/cache. It was tried
# on gateway 1.15.2 from npm, which has no cache, so no hit was seen.

audits:
  bot:
    holdout: questions.csv
    target:
      type: openai
      url: ${PORTKEY_URL}/v1
      model: gpt-4o-mini
      headers:
        x-portkey-api-key: ${PORTKEY_API_KEY}
        x-portkey-config: ${PORTKEY_CONFIG}
        # x-portkey-cache-force-refresh: "true"    # To bypass the cache. It overwrites the entry.
      cache_hit: {header: x-portkey-cache-status, in: [HIT, SEMANTIC HIT]}

    contracts:
      falsification_rate: {max: 0.05}
      i_dont_know_rate: {max: 0.25}
