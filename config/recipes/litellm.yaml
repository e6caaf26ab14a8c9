# A model behind LiteLLM's proxy, with `cache: true` in its litellm_settings.
#   LITELLM_URL      such as http://127.0.0.1:4000
#   LITELLM_API_KEY  a virtual key
#
# Replaying through a cache fills it: see "Caches" in docs/targets.md.
#
# This was tried on LiteLLM 1.108.22 with a local cache: a miss, a hit and a bypass.

audits:
  bot:
    holdout: questions.csv
    target:
      type: openai
      url: ${LITELLM_URL}/v1
      api_key: ${LITELLM_API_KEY}
      model: gpt-4o-mini            # A `model_name` in the proxy's config.
      # body: {cache: {no-cache: true, no-store: true}}    # To bypass the cache.
      # Only a hit carries this header.
      cache_hit: {header: x-litellm-cache-key, not: [], missing: false}

    contracts:
      falsification_rate: {max: 0.05}
      i_dont_know_rate: {max: 0.25}
