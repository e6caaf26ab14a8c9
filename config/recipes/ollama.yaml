# A model in Ollama, through its own API.
#   OLLAMA_URL  such as http://127.0.0.1:11434
#
# Ollama speaks OpenAI's protocol too: use openai.yaml, with OPENAI_URL set to the same address.
# That route ignores the `max_tokens` setting, so write `body: {max_tokens: 512}` in its place.
#
# This was checked against ollama/ollama's docs/api/errors.mdx. It was tried on Ollama 0.24.0, on
# both its routes.

audits:
  bot:
    holdout: questions.csv
    target:
      type: http
      url: ${OLLAMA_URL}/api/chat
      body:
        model: llama3.2
        messages: [{role: user, content: "{{query}}"}]
        options: {num_predict: 512}
      stream: {format: ndjson, done: done}
      answer: message.content       # A model's reasoning comes apart, in message.thinking.
      error: {path: error, not: [], missing: false}
      version: model
      tokens: "$['prompt_eval_count', 'eval_count']"
      concurrency: 1                # Up to OLLAMA_NUM_PARALLEL. A wait in its queue counts as latency.
      timeout: 5m                   # The first query loads the model.

    contracts:
      falsification_rate: {max: 0.05}
      i_dont_know_rate: {max: 0.25}
