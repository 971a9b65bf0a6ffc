# Lapse on PostgreSQL and Redis. docs/deploy.md says how to start it.
name: lapse

x-lapse: &lapse
  build: .
  init: true
  restart: unless-stopped
  environment:
    LAPSE_DATABASE_URL: postgres://lapse:${POSTGRES_PASSWORD:?set it in .env, in letters and digits}@postgres/lapse
    LAPSE_REDIS_URL: redis://redis
    LAPSE_PUBLIC_URL: ${LAPSE_PUBLIC_URL:-http://localhost:8740}
    # A proxy on the host arrives from the gateway of Docker's network.
    LAPSE_TRUSTED_PROXIES: ${LAPSE_TRUSTED_PROXIES:-172.16.0.0/12}
    LAPSE_ALLOW_PRIVATE_TARGETS: ${LAPSE_ALLOW_PRIVATE_TARGETS:-0}
    LAPSE_EMAIL_FROM: ${LAPSE_EMAIL_FROM:-lapse@localhost}
    LAPSE_EMAIL_URL: ${LAPSE_EMAIL_URL:-}
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_healthy}

services:
  web:
    <<: *lapse
    command: [serve, --host, 0.0.0.0, --no-worker]
    ports: ["127.0.0.1:8740:8740"]
    volumes: ["web:/data"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as web; web.urlopen('http://127.0.0.1:8740/healthz')"]
      interval: 10s
      start_period: 30s

  worker:
    <<: *lapse
    command: [worker]

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: lapse
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP, as the server that creates the database listens only on its socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, lapse]
      interval: 3s
      retries: 20

  redis:
    image: redis:7
    restart: unless-stopped
    # It holds only wake-ups, so there is nothing to keep.
    command: [redis-server, --save, ""]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 3s

volumes:
  postgres:
  web:
