# A chat assistant in a RAGFlow release that has no /api/v1/chat/completions.
#   RAGFLOW_URL      such as http://127.0.0.1:9380
#   RAGFLOW_API_KEY
#
# Avoid /api/v1/chats/CHAT_ID/completions there. With no session it drops the question, and with
# one it remembers the earlier queries.
#
# This was checked against infiniflow/ragflow's sdk/session.py. It has not been tried on the real
# system.

audits:
  bot:
    holdout: questions.csv
    target:
      type: http                    # Not `openai`: this route's `usage` counts characters.
      # Write your assistant's id in place of CHAT_ID.
      url: ${RAGFLOW_URL}/api/v1/chats_openai/CHAT_ID/chat/completions
      headers: {Authorization: "Bearer ${RAGFLOW_API_KEY}"}
      body:
        model: model                # Required. The assistant's own model answers.
        messages: [{role: user, content: "{{query}}"}]
        stream: false
      answer: choices[0].message.content
      # RAGFlow fails with status 200 and a `code`. When its model fails, the answer holds
      # **ERROR**, which would otherwise count as wrong.
      error:
        path: "$[?$.code || search(@[0].message.content, '[*][*]ERROR[*][*]')]"
        not: []
        missing: false
      timeout: 2m

    contracts:
      falsification_rate: {max: 0.05}
      i_dont_know_rate: {max: 0.25}
