# The least that installs: the three workers, the console behind a token, and reconcile.
image:
  name: registry.example.com/rondo:1.1.0
env:
  RONDO_KAFKA_BROKERS: kafka:9092
  RONDO_DATABASE_URL_FILE: {secret: rondo, key: database-url}
  RONDO_API_TOKEN_FILE: {secret: rondo, key: api-token}
console:
  env:
    RONDO_CONSOLE_TOKEN_FILE: {secret: rondo, key: console-token}
