global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yml]

scrape_configs:
  - job_name: rondo
    static_configs:
      - targets: ["order-worker:8080", "inventory-worker:8080", "payment-worker:8080", "notify-worker:8080"]
