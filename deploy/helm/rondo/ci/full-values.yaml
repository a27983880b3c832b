# TLS and SCRAM to Kafka, two steps, notices, sign-in by OpenID Connect, and the Prometheus Operator.
image:
  name: registry.example.com/rondo:1.2.0
  pullSecrets: [registry]
env:
  RONDO_KAFKA_BROKERS: kafka-1:9094,kafka-2:9094,kafka-3:9094
  RONDO_KAFKA_TLS_CA_FILE: {secret: kafka, key: ca.crt}
  RONDO_KAFKA_SASL_MECHANISM: SCRAM-SHA-512
  RONDO_KAFKA_SASL_USERNAME: {secret: kafka, key: username}
  RONDO_KAFKA_SASL_PASSWORD_FILE: {secret: kafka, key: password}
  RONDO_DATABASE_URL_FILE: {secret: rondo, key: database-url}
  RONDO_API_TOKEN_FILE: {secret: rondo, key: api-token}
  RONDO_ORDER_ROUTE: inventory,fraud_check:10m,payment,dispatch:72h
workers:
  order:
    replicas: 3
    env:
      RONDO_ORDER_MAX_BACKLOG: 1000000
  notify:
    enabled: true
    env:
      RONDO_WEBHOOK_URL_FILE: {secret: rondo, key: webhook-url}
      RONDO_WEBHOOK_SECRET_FILE: {secret: rondo, key: webhook-secret}
steps:
  fraud_check:
    env:
      RONDO_STEP_URL_FILE: {secret: rondo, key: fraud-url}
      RONDO_STEP_SECRET_FILE: {secret: rondo, key: fraud-secret}
  dispatch: # without a URL, it waits for a person's answer
    replicas: 1
console:
  env:
    RONDO_CONSOLE_URL: https://rondo.example.com
    RONDO_OIDC_ISSUER: https://login.example.com
    RONDO_OIDC_CLIENT_ID: rondo-console
    RONDO_OIDC_CLIENT_SECRET_FILE: {secret: rondo, key: oidc-secret}
    RONDO_OIDC_VIEWERS: support
    RONDO_OIDC_OPERATORS: on-call
drainSeconds: 20
pod:
  serviceAccountName: rondo
  labels: {team: checkout}
  annotations: {example.com/owner: checkout}
  nodeSelector: {kubernetes.io/os: linux}
  tolerations: [{key: dedicated, value: checkout, effect: NoSchedule}]
prometheus:
  enabled: true
  labels: {release: prometheus}
