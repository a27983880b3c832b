groups:
  - name: rondo
    rules:
      - alert: RondoWorkStalled
        expr: max by (consumer, kind) (rondo_stalled_seconds) > 0
        for: 15s
        labels: {severity: page}
        annotations:
          summary: "Work waits and does not move: {{ $labels.kind }}. `rondo status` gives the cause and the remedy."
          runbook: docs/operating/runbooks.md#work-is-not-moving
      - alert: RondoDatabaseDown
        expr: max by (consumer) (rondo_database_up) == 0
        for: 30s
        labels: {severity: page}
        annotations:
          summary: "No worker of a consumer can read its database."
          runbook: docs/operating/runbooks.md#work-is-not-moving
      - alert: RondoDeadLetter
        expr: max by (consumer) (rondo_dead_letters_pending) > 0
        for: 30s
        labels: {severity: ticket}
        annotations:
          summary: "A consumer has a dead letter, and its key may be waiting for a person."
          runbook: docs/operating/runbooks.md#a-bad-deploy-filled-the-queue
      - alert: RondoDeadLetterWaiting
        expr: max by (consumer) (rondo_dead_letter_oldest_age_seconds) > 900
        labels: {severity: page}
        annotations:
          summary: "A dead letter has waited over 15 minutes for a person."
          runbook: docs/operating/runbooks.md#a-bad-deploy-filled-the-queue
      - alert: RondoCompensationStuck
        expr: max by (consumer) (rondo_orders_manual_pending) > 0
        for: 5m
        labels: {severity: page}
        annotations:
          summary: "A cancelled order still holds money or stock."
          runbook: docs/operating/runbooks.md#a-compensation-is-stuck
      - alert: RondoHalted
        expr: max by (consumer) (rondo_halted) == 1
        labels: {severity: page}
        annotations:
          summary: "A consumer has stopped itself, so as not to lose or double an effect."
          runbook: docs/operating/runbooks.md#a-consumer-has-halted
      - alert: RondoBreakerOpen
        expr: max by (consumer) (rondo_open_breakers) > 0
        for: 1m
        labels: {severity: page}
        annotations:
          summary: "Most messages of one type fail, and the rest are parked."
          runbook: docs/operating/runbooks.md#a-bad-deploy-filled-the-queue
      - alert: RondoOutboxStuck
        expr: max by (consumer) (rondo_outbox_oldest_age_seconds) > 60
        for: 2m
        labels: {severity: page}
        annotations:
          summary: "An outbox is not reaching Kafka."
          runbook: docs/operating/runbooks.md#work-is-not-moving
      - alert: RondoCallsFailing
        expr: max by (consumer) (rondo_call_oldest_age_seconds) > 900
        labels: {severity: ticket}
        annotations:
          summary: "A call to Stripe or a webhook has been open for over 15 minutes."
          runbook: docs/operating/runbooks.md#work-is-not-moving
      - alert: RondoStepPastLimit
        expr: max by (consumer) (rondo_orders_past_limit) > 0
        for: 5m
        labels: {severity: page}
        annotations:
          summary: "An order awaits a step past its limit, so that step's worker is down or stuck."
          runbook: docs/operating/runbooks.md#orders-wait-at-a-step
      - alert: RondoMessageLost
        # An order stands still, and no queue explains it.
        expr: >-
          max by (consumer) (rondo_order_longest_still_seconds) > 120
          unless on () (max(rondo_stalled_seconds) > 0 or max(rondo_call_oldest_age_seconds) > 60 or max(rondo_lag_messages) > 1000)
        for: 1m
        labels: {severity: page}
        annotations:
          summary: "An order stands still and no queue has its message, which may be lost. `rondo status` names it."
          runbook: docs/operating/runbooks.md#work-is-not-moving
      - alert: RondoLagging
        expr: max by (consumer) (rondo_lag_messages) > 10000
        for: 10m
        labels: {severity: ticket}
        annotations:
          summary: "A consumer has been far behind for 10 minutes."
          runbook: docs/operating/runbooks.md#work-is-not-moving
      - alert: RondoNotReady
        expr: min by (consumer) (rondo_ready) == 0 unless max by (consumer) (rondo_paused) == 1
        for: 5m
        labels: {severity: page}
        annotations:
          summary: "A worker has been waiting for something for 5 minutes."
          runbook: docs/operating/runbooks.md#work-is-not-moving
      - alert: RondoWorkersGone
        expr: max by (consumer) (max_over_time(rondo_ready[1d])) unless max by (consumer) (rondo_ready)
        for: 1m
        labels: {severity: page}
        annotations:
          summary: "No worker of a consumer can be scraped."
          runbook: docs/operating/runbooks.md#work-is-not-moving
      - alert: RondoBooksDisagree
        expr: sum(rondo_reconcile_findings) > 0
        for: 15m
        labels: {severity: ticket}
        annotations:
          summary: "The services' tables disagree."
          runbook: docs/operating/runbooks.md#the-books-disagree
