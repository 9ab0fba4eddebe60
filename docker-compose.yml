# scripts/make-secrets && docker compose up. See docs/production.md.
name: sitesafety

x-environment: &environment
  DATABASE_URL: postgres://sitesafety:${POSTGRES_PASSWORD:?run scripts/make-secrets}@postgres:5432/sitesafety
  REDIS_URL: redis://:${REDIS_PASSWORD:?run scripts/make-secrets}@redis:6379/0
  SITESAFETY_SECRET_KEY: ${SITESAFETY_SECRET_KEY:?run scripts/make-secrets}
  SITESAFETY_URL: ${SITESAFETY_URL:-}
  SITESAFETY_SMTP_URL: ${SITESAFETY_SMTP_URL:-}
  SITESAFETY_MAIL_FROM: ${SITESAFETY_MAIL_FROM:-}
  SITESAFETY_MEDIA_LIMIT_GB: ${SITESAFETY_MEDIA_LIMIT_GB:-}
  SITESAFETY_METRICS_TOKEN: ${SITESAFETY_METRICS_TOKEN:-}
  SITESAFETY_LOG_FORMAT: ${SITESAFETY_LOG_FORMAT:-json}
  FORWARDED_ALLOW_IPS: ${FORWARDED_ALLOW_IPS:-127.0.0.1}

x-health: &health
  interval: 15s
  timeout: 10s
  retries: 3
  start_period: 2m
  start_interval: 3s

x-app: &app
  build: .
  init: true
  restart: unless-stopped
  environment: *environment
  volumes:
    - data:/data
  depends_on:
    web: { condition: service_healthy } # which has migrated the database by then

x-worker: &worker
  <<: *app
  command: [celery, -A, sitesafety, worker]
  shm_size: 2gb # frames pass through shared memory
  healthcheck:
    <<: *health
    test: [CMD, sitesafety, health, worker]

services:
  postgres:
    image: postgres:18
    restart: unless-stopped
    environment:
      POSTGRES_USER: sitesafety
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?run scripts/make-secrets}
    volumes:
      - postgres:/var/lib/postgresql
    healthcheck:
      <<: *health
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, sitesafety]

  redis:
    image: redis:8
    restart: unless-stopped
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD:?run scripts/make-secrets}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?run scripts/make-secrets}
    healthcheck:
      <<: *health
      test: [CMD, redis-cli, -e, ping]

  web:
    <<: *app
    command: [sitesafety, serve, --host, 0.0.0.0, --port, "8000"]
    ports:
      - ${SITESAFETY_LISTEN:-127.0.0.1:8000}:8000
    depends_on:
      postgres: { condition: service_healthy }
      redis: { condition: service_healthy }
    healthcheck:
      <<: *health
      test: [CMD, sitesafety, health, web, --port, "8000"]

  proxy:
    image: caddy:2
    profiles: [tls]
    restart: unless-stopped
    command: [caddy, run, --config, /etc/caddy/Caddyfile]
    environment:
      SITESAFETY_URL: ${SITESAFETY_URL:-https://localhost}
      UPSTREAM: web:8000
    ports: ["80:80", "443:443"]
    volumes:
      - ./deploy/Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data

  beat:
    <<: *app
    command: [celery, -A, sitesafety, beat]
    healthcheck:
      <<: *health
      test: [CMD, sitesafety, health, beat]

  worker:
    <<: *worker
    environment:
      <<: *environment
      SITESAFETY_DEVICE: cpu

  worker-gpu:
    <<: *worker
    profiles: [gpu]
    environment:
      <<: *environment
      SITESAFETY_DEVICE: cuda # exits with an error where there is none
    deploy:
      resources:
        reservations:
          devices:
            - { driver: nvidia, count: 1, capabilities: [gpu] }

volumes:
  certificates:
  data:
  postgres:
