# A model in llama.cpp's llama-server, judged by another one.
#   LLAMA_URL      such as http://127.0.0.1:8080
#   JUDGE_URL      a second llama-server, with the best model that you can run
#   LLAMA_API_KEY  what both were given as --api-key
#
# This was tried on llama.cpp build 9222.

audits:
  bot:
    holdout: questions.csv
    target:
      type: openai
      url: ${LLAMA_URL}/v1
      api_key: ${LLAMA_API_KEY}
      model: local                  # The server reports which file it loaded.
      max_tokens: 256
      concurrency: 1                # Up to the server's --parallel.
      timeout: 5m

    # A small model is a poor judge: see docs/judges.md, and check yours with `auditor review`.
    judge:
      type: llm
      ask: unmatched    # The default, `all`, costs more calls and also catches false passes.
      endpoint:
        type: openai                # The server's Anthropic route ignores a schema.
        url: ${JUDGE_URL}/v1
        api_key: ${LLAMA_API_KEY}
        model: local
        concurrency: 1
        timeout: 5m
        body:
          temperature: 0
          response_format:
            type: json_schema
            json_schema:
              name: grade
              schema:
                type: object
                properties:
                  reason: {type: string, maxLength: 120}
                  verdict: {enum: [correct, wrong, abstained]}
                required: [reason, verdict]
                additionalProperties: false

    contracts:
      falsification_rate: {max: 0.05}
      i_dont_know_rate: {max: 0.25}
