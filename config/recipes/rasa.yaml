# A Rasa assistant, through its REST channel (`rest:` in credentials.yml).
#   RASA_URL  such as http://127.0.0.1:5005
#
# This was checked against RasaHQ/rasa's channels/rest.py. It has not been tried on the real system.

audits:
  bot:
    holdout: questions.csv
    target:
      type: http
      url: ${RASA_URL}/webhooks/rest/webhook
      body:
        message: "{{query}}"
        sender: "auditor-{{uuid}}"  # Rasa keeps a conversation for each sender.
      # The reply is a list of messages, whose texts are joined. When Rasa fails, it sends an empty
      # list with status 200. That matches nothing, and so is an error.
      answer: $[*].text

    contracts:
      falsification_rate: {max: 0.05}
      i_dont_know_rate: {max: 0.25}
