# An Onyx agent.
#   ONYX_URL      https://cloud.onyx.app, or your own server
#   ONYX_API_KEY  an API key, or a personal access token that may write to chats
#
# This was checked against the chat guide at docs.onyx.app, and the SendMessageRequest and
# ChatFullResponse models. It has not been tried on the real system.

audits:
  bot:
    holdout: questions.csv
    target:
      type: http
      url: ${ONYX_URL}/api/chat/send-chat-message
      headers: {Authorization: "Bearer ${ONYX_API_KEY}"}
      body:
        message: "{{query}}"
        chat_session_info: {persona_id: 0}    # A new session for each query, with this agent.
        stream: false
      answer: answer_citationless
      # A failure may have status 200, and an answer that is empty or half written.
      error: {path: error_msg, not: [], missing: false}
      timeout: 2m

    contracts:
      falsification_rate: {max: 0.05}
      i_dont_know_rate: {max: 0.25}
