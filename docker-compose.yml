# A team's instance. It needs BAYESKEEP_SECRET_KEY, POSTGRES_PASSWORD and REDIS_PASSWORD in .env: see docs/deployment.md.
name: bayeskeep

x-bayeskeep: &bayeskeep
  build: .
  init: true
  restart: unless-stopped
  cap_drop: [ALL]
  environment:
    BAYESKEEP_SECRET_KEY: ${BAYESKEEP_SECRET_KEY:?set it in .env}
    DATABASE_URL: postgres://bayeskeep:${POSTGRES_PASSWORD:?set it in .env}@postgres:5432/bayeskeep
    REDIS_URL: redis://:${REDIS_PASSWORD:?set it in .env}@redis:6379/0
    BAYESKEEP_URL: ${BAYESKEEP_URL:-http://localhost:${PORT:-8000}}
    PORT: "8000"
  env_file:
    - {path: .env, required: false}

x-checks: &checks {interval: 15s, timeout: 15s, retries: 4, start_period: 60s}

services:
  web:
    <<: *bayeskeep
    command: [bayeskeep, serve, --host, 0.0.0.0]
    # Only this machine can connect, which is where the TLS proxy runs.
    ports: ["127.0.0.1:${PORT:-8000}:8000"]
    volumes: ["backups:/backups"]
    healthcheck:
      <<: *checks
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]
    depends_on:
      postgres: {condition: service_healthy}
      redis: {condition: service_healthy}

  # Workers and the sweep wait for the web process, which migrates.
  worker:
    <<: *bayeskeep
    command: [bayeskeep, worker]
    healthcheck: &reaches_services
      <<: *checks
      test: [CMD, bayeskeep, health]
    depends_on:
      web: {condition: service_healthy}

  sweep:
    <<: *bayeskeep
    command: [bayeskeep, sweep]
    healthcheck: *reaches_services
    depends_on:
      web: {condition: service_healthy}

  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: bayeskeep
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      <<: *checks
      # Over TCP, since the image first runs a temporary server that listens on its socket alone.
      test: [CMD, pg_isready, --host, 127.0.0.1, --port, "5432", --username, bayeskeep]

  # Nothing in Redis needs keeping: the sweep announces again whatever is lost.
  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD:?set it in .env}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?set it in .env}
    healthcheck:
      <<: *checks
      test: [CMD, redis-cli, -e, -p, "6379", ping]

volumes:
  postgres:
  backups:
