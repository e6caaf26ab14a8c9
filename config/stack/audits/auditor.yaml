# Every daemon and worker of compose.yaml reads this file, and takes up a change by itself.

database: ${DATABASE_URL}
broker: ${BROKER_URL}
pages: {token: "${PAGES_TOKEN}", write_token: "${PAGES_WRITE_TOKEN}"}

# There is no `notify`: Prometheus's rules page, through Alertmanager.

audits:
  support-bot:
    holdout: questions.csv
    target:
      type: http
      url: ${BOT_URL}    # Set it in stack/targets.env. In a container, 127.0.0.1 is the container.
    contracts:
      falsification_rate: {max: 0.05}
      i_dont_know_rate: {max: 0.25}
