# A RAGFlow chat assistant. If your release lacks this route, use ragflow-older.yaml.
#   RAGFLOW_URL      such as http://127.0.0.1:9380
#   RAGFLOW_API_KEY
#
# This was checked against infiniflow/ragflow's chat_api.py, dialog_service.py and HTTP API
# reference. It has not been tried on the real system.

audits:
  bot:
    holdout: questions.csv
    target:
      type: http
      url: ${RAGFLOW_URL}/api/v1/chat/completions
      headers: {Authorization: "Bearer ${RAGFLOW_API_KEY}"}
      # With no session_id, each query starts a session. RAGFlow refuses an id it didn't make.
      body:
        chat_id: CHAT_ID            # Write your assistant's id here.
        messages: [{role: user, content: "{{query}}"}]
        stream: false
      answer: data.answer
      # RAGFlow fails with status 200 and a `code` other than 0. When its model fails, the code is
      # 0 and the answer holds **ERROR**, which would otherwise count as wrong.
      error:
        path: "$[?$.code != 0 || search(@.answer, '[*][*]ERROR[*][*]')]"
        not: []
        missing: false
      timeout: 2m

    contracts:
      falsification_rate: {max: 0.05}
      i_dont_know_rate: {max: 0.25}
