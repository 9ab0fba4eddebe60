rule_files: [alerts.yml]

scrape_configs:
  - job_name: sitesafety
    scrape_interval: 15s
    scheme: https
    authorization:
      credentials: the value of SITESAFETY_METRICS_TOKEN
    static_configs:
      - targets: [safety.example.com]
