# A Dify agent, which answers only as a stream. This works for a chatbot or a chatflow too.
#   DIFY_URL      https://api.dify.ai, or your own server
#   DIFY_API_KEY  the app's key, which also says which app is asked
#
# This was checked against langgenius/dify's service API and stream entities, and the agent guide at
# docs.dify.ai. It has not been tried on the real system.

audits:
  bot:
    holdout: questions.csv
    target:
      type: http
      url: ${DIFY_URL}/v1/chat-messages
      headers: {Authorization: "Bearer ${DIFY_API_KEY}"}
      # With no conversation_id, each query starts a conversation. Dify refuses an id it didn't make.
      body:
        query: "{{query}}"
        inputs: {}                  # The app's variables, if it has any.
        user: auditor
        response_mode: streaming
        auto_generate_name: false   # Or a model is asked for a title for each conversation.
      stream:
        format: sse
        # A "New Agent" app sends its answer twice, in pieces and whole. For it, write [message].
        only: [agent_message, message]
        replace: message_replace    # Moderation took back what came before.
        done: message_end
      answer: answer
      tokens: metadata.usage.total_tokens
      timeout: 2m

    contracts:
      falsification_rate: {max: 0.05}
      i_dont_know_rate: {max: 0.25}
