# The whole stack on one machine. Needs Compose 2.24 or later. In this folder:
#   cp stack/example.env .env && chmod 600 .env    # Then fill it in.
#   echo BOT_URL=https://bot.example/ask > stack/targets.env
#   docker compose up --build --detach --wait
#
# Put your audits in stack/audits/, and say who is paged in alertmanager/alertmanager.yml. After an
# edit to stack/targets.env, run `up` again: the daemons exit with 2 while a ${NAME} is missing.
# Run other commands as in `docker compose exec daemon-1 auditor status`.
#
# On 127.0.0.1, the daemons are at 19687 and 19688 (any name, and PAGES_TOKEN or PAGES_WRITE_TOKEN),
# Grafana at 3000 (admin, and GRAFANA_PASSWORD), Prometheus at 9090 and Alertmanager at 9093.
# The history is in the volume `postgres`, which `docker compose down --volumes` deletes.

name: auditor

x-service: &service
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging: {driver: local}    # Unlike the default, it rotates.

x-check: &check
  interval: 15s
  timeout: 10s
  start_period: 60s

x-auditor: &auditor
  <<: *service
  build: {context: .., dockerfile: config/Dockerfile}
  init: true    # Reaps what a `command` or `python` target leaves behind.
  read_only: true
  tmpfs: [/tmp]
  stop_grace_period: 35s    # SIGTERM drains for up to 28 s.
  volumes:
    # A folder, because a mounted file would go stale when an editor replaces it.
    - ${AUDITS_FOLDER:-./stack/audits}:/etc/auditor:ro
    - models:/var/lib/auditor    # The default judge's model, which they fetch once between them.
  env_file:
    - {path: stack/targets.env, required: false}    # For your config's own ${NAME}.
  environment:
    DATABASE_URL: postgresql://auditor@postgres:5432/auditor
    PGPASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    BROKER_URL: redis://:${REDIS_PASSWORD:?set it in .env}@redis:6379/0
    PAGES_TOKEN: ${PAGES_TOKEN:?set it in .env}
    PAGES_WRITE_TOKEN: ${PAGES_WRITE_TOKEN:-}
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_healthy}

services:
  # The daemons have the image's command and health check.
  daemon-1:
    <<: *auditor
    ports: ["127.0.0.1:19687:19687"]

  daemon-2:
    <<: *auditor
    ports: ["127.0.0.1:19688:19687"]

  worker:
    <<: *auditor
    command: [worker, --log-format, json]
    deploy:
      replicas: ${WORKERS:-2}
    healthcheck:
      <<: *check
      interval: 60s
      # A worker has no port to ask. This says whether it can reach the database and the broker,
      # and not whether it is making progress.
      test:
        - CMD
        - python
        - -c
        - |
          import os, psycopg, redis
          psycopg.connect(os.environ["DATABASE_URL"]).close()
          redis.from_url(os.environ["BROKER_URL"]).ping()

  postgres:
    <<: *service
    image: postgres:17
    user: postgres
    # A daemon or a worker keeps up to 8 connections, and opens more when it is busy.
    command: [postgres, -c, max_connections=200]
    shm_size: 256mb
    stop_grace_period: 60s
    environment:
      POSTGRES_USER: auditor
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      <<: *check
      # Over TCP, as the server that sets up a new volume answers on its socket alone.
      test: [CMD, pg_isready, --host=127.0.0.1, --port=5432, --username=auditor]

  redis:
    <<: *service
    image: redis:7
    user: redis
    read_only: true
    # The broker is disposable, so nothing is saved.
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD:?set it in .env}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?set it in .env}
    healthcheck:
      <<: *check
      test: [CMD, redis-cli, -e, -h, 127.0.0.1, -p, "6379", ping]

  prometheus:
    <<: *service
    image: prom/prometheus:v3.5.0
    user: nobody
    read_only: true
    command:
      - --config.file=/etc/prometheus/prometheus.compose.yml
      - --storage.tsdb.path=/prometheus
      - --web.external-url=http://127.0.0.1:9090
    ports: ["127.0.0.1:9090:9090"]
    volumes: ["./prometheus:/etc/prometheus:ro", "prometheus:/prometheus"]
    healthcheck:
      <<: *check
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:9090/-/ready"]

  alertmanager:
    <<: *service
    image: prom/alertmanager:v0.28.1
    user: nobody
    command:
      - --config.file=/etc/alertmanager/alertmanager.yml
      - --storage.path=/alertmanager
      - --cluster.listen-address=
      - --web.external-url=http://127.0.0.1:9093
    ports: ["127.0.0.1:9093:9093"]
    volumes:
      - ./alertmanager/alertmanager.yml:/etc/alertmanager/alertmanager.yml:ro
      - alertmanager:/alertmanager
    secrets:    # Delete those of the receivers that you delete from alertmanager.yml.
      - {source: pagerduty, target: /etc/alertmanager/secrets/pagerduty-routing-key}
      - {source: webhook, target: /etc/alertmanager/secrets/webhook-token}
      - {source: slack, target: /etc/alertmanager/secrets/slack-webhook-url}
    healthcheck:
      <<: *check
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:9093/-/ready"]

  grafana:
    <<: *service
    image: grafana/grafana:12.1.0
    user: "472"
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:?set it in .env}
      GF_ANALYTICS_REPORTING_ENABLED: "false"
    ports: ["127.0.0.1:3000:3000"]
    volumes:
      - grafana:/var/lib/grafana
      - ./grafana/dashboards:/var/lib/grafana/dashboards/auditor:ro
      - ./grafana/provisioning/dashboards:/etc/grafana/provisioning/dashboards:ro
      - ./stack/datasource.yml:/etc/grafana/provisioning/datasources/auditor.yml:ro
    healthcheck:
      <<: *check
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:3000/api/health"]

secrets:
  pagerduty: {environment: PAGERDUTY_ROUTING_KEY}
  webhook: {environment: WEBHOOK_TOKEN}
  slack: {environment: SLACK_WEBHOOK_URL}

volumes:
  models:
  postgres:
  prometheus:
  alertmanager:
  grafana:
