# A model behind GPTCache's server, started as `gptcache_server --openai true`.
#   GPTCACHE_URL    such as http://127.0.0.1:8000
#   OPENAI_API_KEY
#
# Replaying through a cache fills it: see "Caches" in docs/targets.md.
#
# This was checked against GPTCache's server.py and adapter/openai.py. It was tried on 0.1.44 with
# an exact-match cache: a miss, a hit and a bypass.

audits:
  bot:
    holdout: questions.csv
    target:
      type: openai
      url: ${GPTCACHE_URL}/v1
      api_key: ${OPENAI_API_KEY}    # GPTCache passes it on.
      model: gpt-4o-mini
      # body: {cache_skip: true}    # To bypass the cache. The answer is still stored in it.
      # Only a hit carries this key.
      cache_hit: {path: gptcache, missing: false}

    contracts:
      falsification_rate: {max: 0.05}
      i_dont_know_rate: {max: 0.25}
