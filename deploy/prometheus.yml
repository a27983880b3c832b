global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yml]

scrape_configs:
  - job_name: rondo
    static_configs:
      - targets: ["order-worker:8080", "inventory-worker:8080", "payment-worker:8080"]
      # These run only under their Compose profiles. No alert fires for one that was never started.
      - targets: ["notify-worker:8080", "step-worker:8080"]
