# An OpenAI model behind Cloudflare AI Gateway.
#   CLOUDFLARE_URL      https://gateway.ai.cloudflare.com
#   CLOUDFLARE_ACCOUNT  the account's id
#   CLOUDFLARE_GATEWAY  the gateway's id
#   CLOUDFLARE_TOKEN    the gateway's authentication token
#   OPENAI_API_KEY
#
# Replaying through a cache fills it: see "Caches" in docs/targets.md.
#
# This was checked against Cloudflare's docs on caching and authentication. It has not been tried on
# the real system.

audits:
  bot:
    holdout: questions.csv
    target:
      type: openai
      url: ${CLOUDFLARE_URL}/v1/${CLOUDFLARE_ACCOUNT}/${CLOUDFLARE_GATEWAY}/openai
      api_key: ${OPENAI_API_KEY}
      model: gpt-4o-mini
      headers:
        cf-aig-authorization: Bearer ${CLOUDFLARE_TOKEN}
        # cf-aig-skip-cache: "true"    # To bypass the cache.
      cache_hit: {header: cf-aig-cache-status, in: [HIT]}

    contracts:
      falsification_rate: {max: 0.05}
      i_dont_know_rate: {max: 0.25}
