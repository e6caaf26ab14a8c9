# A model behind OpenAI's protocol, with a second model to judge what `match` rejects.
#   OPENAI_URL      https://api.openai.com, or a compatible server
#   OPENAI_API_KEY
#
# This was tried on llama-server and Ollama (the Responses API on llama-server alone), but not on
# OpenAI's service.

audits:
  bot:
    holdout: questions.csv
    target:
      type: openai
      url: ${OPENAI_URL}/v1
      api_key: ${OPENAI_API_KEY}
      model: gpt-4o-mini
      # api: responses    # For the Responses API, in place of chat completions.
      system: Answer in one sentence. If you don't know, say so.
      max_tokens: 512

    judge:
      type: llm
      ask: unmatched    # The default, `all`, costs more calls and also catches false passes.
      endpoint:
        type: openai
        url: ${OPENAI_URL}/v1
        api_key: ${OPENAI_API_KEY}
        model: gpt-4o

    contracts:
      falsification_rate: {max: 0.05}
      i_dont_know_rate: {max: 0.25}
