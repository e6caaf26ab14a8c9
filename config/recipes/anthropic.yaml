# A model behind Anthropic's protocol, with a second model to judge what `match` rejects.
#   ANTHROPIC_URL      https://api.anthropic.com, or a compatible server
#   ANTHROPIC_API_KEY
#
# This was tried on llama-server, but not on Anthropic's service.

audits:
  bot:
    holdout: questions.csv
    target:
      type: anthropic
      url: ${ANTHROPIC_URL}
      api_key: ${ANTHROPIC_API_KEY}
      model: claude-haiku-5-5
      system: Answer in one sentence. If you don't know, say so.
      max_tokens: 512

    judge:
      type: llm
      ask: unmatched    # The default, `all`, costs more calls and also catches false passes.
      endpoint:
        type: anthropic
        url: ${ANTHROPIC_URL}
        api_key: ${ANTHROPIC_API_KEY}
        model: claude-sonnet-5-6

    contracts:
      falsification_rate: {max: 0.05}
      i_dont_know_rate: {max: 0.25}
