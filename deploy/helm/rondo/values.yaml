# docs/operating/kubernetes.md explains these, and ci/ has examples.

image:
  # Required, as in registry.example.com/rondo:1.1.0. scripts/image builds and pushes it.
  name: ""
  pullSecrets: []

# Rondo's variables, for every pod. Each part below takes an env of its own too, which wins.
#
#   RONDO_KAFKA_BROKERS: kafka:9092                      a plain value
#   RONDO_STRIPE_KEY: {secret: rondo, key: stripe}       a value from a Secret
#   RONDO_DATABASE_URL_FILE: {secret: rondo, key: url}   a name that ends in _FILE gets the path of the mounted key
env: {}

# For a card provider of your own, give workers.payment.env RONDO_PAYMENT_URL and RONDO_PAYMENT_SECRET_FILE.
# The requests are what a worker used at 100 orders a second, and its peak memory over a million orders.
workers:
  order:
    replicas: 2
    resources: {requests: {cpu: 160m, memory: 128Mi}, limits: {memory: 512Mi}}
  inventory:
    replicas: 2
    resources: {requests: {cpu: 120m, memory: 128Mi}, limits: {memory: 512Mi}}
  payment:
    replicas: 2
    resources: {requests: {cpu: 80m, memory: 128Mi}, limits: {memory: 512Mi}}
  notify:
    enabled: false
    replicas: 2

# The steps on RONDO_ORDER_ROUTE by name, each run by step-worker unless it has an image and a command.
# One that runs outside this chart has `external: true`, and one that has left the route `retiring: true`.
steps: {}

# Each runs `rondo forward` under its name, with `reads` and optionally `publishes` and `fromGroup`.
# Give it RONDO_FORWARD_URL_FILE and RONDO_FORWARD_SECRET_FILE in its env. With no shop, disable the three workers too.
forwarders: {}

console:
  enabled: true
  replicas: 1

reconcile:
  enabled: true
  every: 10m
  resources: {requests: {cpu: 30m, memory: 64Mi}, limits: {memory: 512Mi}}

# The Job that runs before each install and upgrade.
migrate: {}

# For a part with no resources of its own. These are the payment worker's.
resources: {requests: {cpu: 80m, memory: 128Mi}, limits: {memory: 512Mi}}

# How long a worker may drain. The pods' grace period follows it.
drainSeconds: 10

pod:
  # One that exists already, since the migration runs before the chart could make it.
  serviceAccountName: ""
  labels: {}
  annotations: {}
  nodeSelector: {}
  tolerations: []

# A PodMonitor and a PrometheusRule, for the Prometheus Operator.
prometheus:
  enabled: false
  labels: {}
