# Each rule is silent on healthy figures and fires on bad ones. Run: promtool test rules deploy/alerts_test.yml
rule_files: [alerts.yml]
evaluation_interval: 15s
tests:
  - interval: 15s
    input_series:
      - {series: 'rondo_stalled_seconds{consumer="payment",kind="paused"}', values: _x8 31+15x8}
      - {series: 'rondo_stalled_seconds{consumer="payment",kind="none"}', values: 0x16}
    alert_rule_test:
      - {eval_time: 1m45s, alertname: RondoWorkStalled, exp_alerts: []}
      - eval_time: 2m15s
        alertname: RondoWorkStalled
        exp_alerts:
          - exp_labels: {severity: page, consumer: payment, kind: paused}
            exp_annotations:
              summary: "Work waits and does not move: paused. `rondo status` gives the cause and the remedy."
              runbook: docs/operating/runbooks.md#work-is-not-moving
  - interval: 15s
    input_series:
      - {series: 'rondo_database_up{consumer="order",instance="a"}', values: 0x16}
      - {series: 'rondo_database_up{consumer="order",instance="b"}', values: 1x8 0x8}
    alert_rule_test:
      - {eval_time: 2m, alertname: RondoDatabaseDown, exp_alerts: []}
      - eval_time: 2m45s
        alertname: RondoDatabaseDown
        exp_alerts:
          - exp_labels: {severity: page, consumer: order}
            exp_annotations:
              summary: "No worker of a consumer can read its database."
              runbook: docs/operating/runbooks.md#work-is-not-moving
  - interval: 15s
    input_series:
      - {series: 'rondo_dead_letters_pending{consumer="order"}', values: 0x8 1x8}
    alert_rule_test:
      - {eval_time: 2m, alertname: RondoDeadLetter, exp_alerts: []}
      - eval_time: 2m45s
        alertname: RondoDeadLetter
        exp_alerts:
          - exp_labels: {severity: ticket, consumer: order}
            exp_annotations:
              summary: "A consumer has a dead letter, and its key may be waiting for a person."
              runbook: docs/operating/runbooks.md#a-bad-deploy-filled-the-queue
  - interval: 1m
    input_series:
      - {series: 'rondo_dead_letter_oldest_age_seconds{consumer="order"}', values: 800x20 1000x20}
    alert_rule_test:
      - {eval_time: 20m, alertname: RondoDeadLetterWaiting, exp_alerts: []}
      - eval_time: 40m
        alertname: RondoDeadLetterWaiting
        exp_alerts:
          - exp_labels: {severity: page, consumer: order}
            exp_annotations:
              summary: "A dead letter has waited over 15 minutes for a person."
              runbook: docs/operating/runbooks.md#a-bad-deploy-filled-the-queue
  - interval: 1m
    input_series:
      - {series: 'rondo_orders_manual_pending{consumer="order"}', values: 0x20 1x20}
    alert_rule_test:
      - {eval_time: 20m, alertname: RondoCompensationStuck, exp_alerts: []}
      - eval_time: 40m
        alertname: RondoCompensationStuck
        exp_alerts:
          - exp_labels: {severity: page, consumer: order}
            exp_annotations:
              summary: "A cancelled order still holds money or stock."
              runbook: docs/operating/runbooks.md#a-compensation-is-stuck
  - interval: 1m
    input_series:
      - {series: 'rondo_halted{consumer="order"}', values: 0x20 1x20}
    alert_rule_test:
      - {eval_time: 20m, alertname: RondoHalted, exp_alerts: []}
      - eval_time: 40m
        alertname: RondoHalted
        exp_alerts:
          - exp_labels: {severity: page, consumer: order}
            exp_annotations:
              summary: "A consumer has stopped itself, so as not to lose or double an effect."
              runbook: docs/operating/runbooks.md#a-consumer-has-halted
  - interval: 1m
    input_series:
      - {series: 'rondo_open_breakers{consumer="order"}', values: 0x20 1x20}
    alert_rule_test:
      - {eval_time: 20m, alertname: RondoBreakerOpen, exp_alerts: []}
      - eval_time: 40m
        alertname: RondoBreakerOpen
        exp_alerts:
          - exp_labels: {severity: page, consumer: order}
            exp_annotations:
              summary: "Most messages of one type fail, and the rest are parked."
              runbook: docs/operating/runbooks.md#a-bad-deploy-filled-the-queue
  - interval: 1m
    input_series:
      - {series: 'rondo_outbox_oldest_age_seconds{consumer="order"}', values: 5x20 120x20}
    alert_rule_test:
      - {eval_time: 20m, alertname: RondoOutboxStuck, exp_alerts: []}
      - eval_time: 40m
        alertname: RondoOutboxStuck
        exp_alerts:
          - exp_labels: {severity: page, consumer: order}
            exp_annotations:
              summary: "An outbox is not reaching Kafka."
              runbook: docs/operating/runbooks.md#work-is-not-moving
  - interval: 1m
    input_series:
      - {series: 'rondo_lag_messages{consumer="order"}', values: 500x20 20000x20}
    alert_rule_test:
      - {eval_time: 20m, alertname: RondoLagging, exp_alerts: []}
      - eval_time: 40m
        alertname: RondoLagging
        exp_alerts:
          - exp_labels: {severity: ticket, consumer: order}
            exp_annotations:
              summary: "A consumer has been far behind for 10 minutes."
              runbook: docs/operating/runbooks.md#work-is-not-moving
  - interval: 1m
    input_series:
      - {series: 'rondo_ready{consumer="order"}', values: 1x20 0x20}
    alert_rule_test:
      - {eval_time: 20m, alertname: RondoNotReady, exp_alerts: []}
      - eval_time: 40m
        alertname: RondoNotReady
        exp_alerts:
          - exp_labels: {severity: page, consumer: order}
            exp_annotations:
              summary: "A worker has been waiting for something for 5 minutes."
              runbook: docs/operating/runbooks.md#work-is-not-moving
  - interval: 1m
    input_series:
      - {series: 'rondo_ready{consumer="order"}', values: 1x20 stale}
    alert_rule_test:
      - {eval_time: 20m, alertname: RondoWorkersGone, exp_alerts: []}
      - eval_time: 40m
        alertname: RondoWorkersGone
        exp_alerts:
          - exp_labels: {severity: page, consumer: order}
            exp_annotations:
              summary: "No worker of a consumer can be scraped."
              runbook: docs/operating/runbooks.md#work-is-not-moving
  - interval: 1m
    input_series:
      - {series: 'rondo_reconcile_findings{consumer="order"}', values: 0x20 2x20}
    alert_rule_test:
      - {eval_time: 20m, alertname: RondoBooksDisagree, exp_alerts: []}
      - eval_time: 40m
        alertname: RondoBooksDisagree
        exp_alerts:
          - exp_labels: {severity: ticket}
            exp_annotations:
              summary: "The services' tables disagree."
              runbook: docs/operating/runbooks.md#the-books-disagree
  - interval: 1m
    input_series:
      - {series: 'rondo_call_oldest_age_seconds{consumer="notify"}', values: 0+60x40}
    alert_rule_test:
      - {eval_time: 10m, alertname: RondoCallsFailing, exp_alerts: []}
      - eval_time: 20m
        alertname: RondoCallsFailing
        exp_alerts:
          - exp_labels: {severity: ticket, consumer: notify}
            exp_annotations:
              summary: "A call to Stripe or a webhook has been open for over 15 minutes."
              runbook: docs/operating/runbooks.md#work-is-not-moving
  - interval: 15s
    input_series:
      - {series: 'rondo_orders_past_limit{consumer="order"}', values: 0x8 1x30}
    alert_rule_test:
      - {eval_time: 5m, alertname: RondoStepPastLimit, exp_alerts: []}
      - eval_time: 8m
        alertname: RondoStepPastLimit
        exp_alerts:
          - exp_labels: {severity: page, consumer: order}
            exp_annotations:
              summary: "An order awaits a step past its limit, so that step's worker is down or stuck."
              runbook: docs/operating/runbooks.md#orders-wait-at-a-step
  - interval: 1m
    input_series:
      - {series: 'rondo_order_longest_still_seconds{consumer="order"}', values: 0+60x12}
      - {series: 'rondo_call_oldest_age_seconds{consumer="payment"}', values: 0+60x6 0x5}
    alert_rule_test:
      - {eval_time: 6m, alertname: RondoMessageLost, exp_alerts: []}
      - eval_time: 9m
        alertname: RondoMessageLost
        exp_alerts:
          - exp_labels: {severity: page, consumer: order}
            exp_annotations:
              summary: "An order stands still and no queue has its message, which may be lost. `rondo status` names it."
              runbook: docs/operating/runbooks.md#work-is-not-moving
