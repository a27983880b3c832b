# Rondo on one machine. The secrets are for local use: set your own before anything else can reach it.
#
#   docker compose up --build --wait
#   docker compose run --rm migrate rondo status
#   docker compose --profile monitoring up --wait    # adds Prometheus, with the alert rules
#   docker compose --profile notify up --wait        # adds notify-worker; set RONDO_WEBHOOK_URL and RONDO_WEBHOOK_SECRET
#   docker compose --profile step up --wait          # adds step-worker; set RONDO_ORDER_ROUTE and RONDO_STEP_NAME
#   docker compose up --wait forward                 # only rondo forward; set FORWARD_READS, RONDO_FORWARD_URL and RONDO_FORWARD_SECRET
name: rondo

x-environment: &environment
  RONDO_KAFKA_BROKERS: kafka:29092
  RONDO_DATABASE_URL: postgres://rondo:${POSTGRES_PASSWORD:-rondo}@postgres:5432/rondo?sslmode=disable
  RONDO_HTTP_ADDR: ":8080"
  RONDO_ORDER_ROUTE: ${RONDO_ORDER_ROUTE:-}

x-step-environment: &step-environment
  <<: *environment
  RONDO_STEP_NAME: ${RONDO_STEP_NAME:-}
  RONDO_STEP_URL: ${RONDO_STEP_URL:-}
  RONDO_STEP_SECRET: ${RONDO_STEP_SECRET:-}

x-worker: &worker
  build: .
  environment: *environment
  restart: unless-stopped
  read_only: true
  stop_grace_period: 15s
  depends_on:
    migrate: {condition: service_completed_successfully}
  healthcheck:
    test: [CMD, rondo, probe, "http://127.0.0.1:8080/readyz"]
    interval: 5s
    timeout: 3s
    start_period: 60s

services:
  kafka:
    image: apache/kafka:4.1.0
    restart: unless-stopped
    ports: ["127.0.0.1:9092:9092"]
    volumes: ["kafka:/var/lib/kafka/data"]
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_INTER_BROKER_LISTENER_NAME: INTERNAL
      KAFKA_LISTENERS: INTERNAL://:29092,HOST://:9092,CONTROLLER://:9093
      KAFKA_ADVERTISED_LISTENERS: INTERNAL://kafka:29092,HOST://127.0.0.1:9092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: INTERNAL:PLAINTEXT,HOST:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: 0
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
    healthcheck:
      test: [CMD, /opt/kafka/bin/kafka-topics.sh, --bootstrap-server, "kafka:29092", --list]
      interval: 10s
      timeout: 15s
      start_period: 60s

  postgres:
    image: postgres:18
    restart: unless-stopped
    ports: ["127.0.0.1:5432:5432"]
    volumes: ["postgres:/var/lib/postgresql"]
    environment:
      POSTGRES_USER: rondo
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-rondo}
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, rondo]
      interval: 3s
      start_period: 30s

  migrate:
    build: .
    command: [rondo, migrate]
    environment: *environment
    depends_on:
      kafka: {condition: service_healthy}
      postgres: {condition: service_healthy}

  order-worker:
    <<: *worker
    command: [order-worker]
    ports: ["127.0.0.1:8080:8080"]
    environment:
      <<: *environment
      RONDO_API_TOKEN: ${RONDO_API_TOKEN:-local-only}

  inventory-worker:
    <<: *worker
    command: [inventory-worker]

  payment-worker:
    <<: *worker
    command: [payment-worker]
    environment:
      <<: *environment
      RONDO_STRIPE_KEY: ${RONDO_STRIPE_KEY:-}
      RONDO_PAYMENT_URL: ${RONDO_PAYMENT_URL:-}
      RONDO_PAYMENT_SECRET: ${RONDO_PAYMENT_SECRET:-}

  notify-worker:
    <<: *worker
    command: [notify-worker]
    profiles: [notify]
    environment:
      <<: *environment
      RONDO_WEBHOOK_URL: ${RONDO_WEBHOOK_URL:-}
      RONDO_WEBHOOK_SECRET: ${RONDO_WEBHOOK_SECRET:-}
      RONDO_WEBHOOK_PREVIOUS_SECRET: ${RONDO_WEBHOOK_PREVIOUS_SECRET:-}

  step-migrate:
    build: .
    command: [step-worker, migrate]
    profiles: [step]
    environment: *step-environment
    depends_on:
      migrate: {condition: service_completed_successfully}

  step-worker:
    <<: *worker
    command: [step-worker]
    profiles: [step]
    environment: *step-environment
    depends_on:
      step-migrate: {condition: service_completed_successfully}

  forward:
    <<: *worker
    command: [rondo, forward, --name, "${FORWARD_NAME:-forward}", --reads, "${FORWARD_READS:-}", --publishes, "${FORWARD_PUBLISHES:-}"]
    profiles: [forward]
    environment:
      <<: *environment
      RONDO_FORWARD_URL: ${RONDO_FORWARD_URL:-}
      RONDO_FORWARD_SECRET: ${RONDO_FORWARD_SECRET:-}
    depends_on:
      kafka: {condition: service_healthy}
      postgres: {condition: service_healthy}

  prometheus:
    image: prom/prometheus:v3.5.0
    profiles: [monitoring]
    restart: unless-stopped
    ports: ["127.0.0.1:9090:9090"]
    volumes: ["./deploy:/etc/prometheus:ro", "prometheus:/prometheus"]
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:9090/-/ready"]
      interval: 5s

volumes:
  kafka:
  postgres:
  prometheus:
