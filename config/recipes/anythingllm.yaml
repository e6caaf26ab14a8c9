# An AnythingLLM workspace.
#   ANYTHINGLLM_URL        such as http://127.0.0.1:3001
#   ANYTHINGLLM_WORKSPACE  the workspace's slug
#   ANYTHINGLLM_API_KEY
#
# This was checked against Mintplex-Labs/anything-llm's workspace chat endpoint and
# apiChatHandler.js. It has not been tried on the real system.

audits:
  bot:
    holdout: questions.csv
    target:
      type: http
      url: ${ANYTHINGLLM_URL}/api/v1/workspace/${ANYTHINGLLM_WORKSPACE}/chat
      headers: {Authorization: "Bearer ${ANYTHINGLLM_API_KEY}"}
      body:
        message: "{{query}}"
        mode: query                 # From the documents alone. Write `chat` if your users get that.
        sessionId: "{{uuid}}"       # History is kept for each session.
      answer: textResponse
      # A failure may have status 200 and a null answer, which would otherwise count as declining.
      error: {path: error, not: [], missing: false}
      tokens: metrics.total_tokens
      timeout: 2m

    contracts:
      falsification_rate: {max: 0.05}
      i_dont_know_rate: {max: 0.25}
