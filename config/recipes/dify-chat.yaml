# A Dify chatbot or chatflow. For an agent, use dify-agent.yaml.
#   DIFY_URL      https://api.dify.ai, or your own server
#   DIFY_API_KEY  the app's key, which also says which app is asked
#
# This was checked against langgenius/dify's service API and response converters. It has not been
# tried on the real system.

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
        response_mode: blocking
        auto_generate_name: false   # Or a model is asked for a title for each conversation.
      answer: answer
      tokens: metadata.usage.total_tokens
      timeout: 100s

    contracts:
      falsification_rate: {max: 0.05}
      i_dont_know_rate: {max: 0.25}
