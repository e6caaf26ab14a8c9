# A model behind Kong, on a route with the AI Proxy, AI Semantic Cache and Key Auth plugins.
#   KONG_URL      the route's address, such as http://127.0.0.1:8000/llm
#   KONG_API_KEY  a consumer's key
#
# Replaying through a cache fills it: see "Caches" in docs/targets.md. Kong warns that with
# `cache_control` on, most providers' own headers turn the cache off for everyone. So a second route
# without the plugin is the safer way around it.
#
# This was checked against the AI Semantic Cache plugin's page and Kong/kong's key-auth/handler.lua.
# It has not been tried on the real system.

audits:
  bot:
    holdout: questions.csv
    target:
      type: openai
      url: ${KONG_URL}/chat/completions
      model: gpt-4o-mini            # The one that the AI Proxy plugin is set to, if it names one.
      headers:
        apikey: ${KONG_API_KEY}
        # Cache-Control: no-store    # To bypass the cache, if the plugin has `cache_control` on.
      cache_hit: {header: X-Cache-Status, in: [Hit]}

    contracts:
      falsification_rate: {max: 0.05}
      i_dont_know_rate: {max: 0.25}
