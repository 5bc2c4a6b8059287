# Copy deploy/env.example to .env and fill it in. Then: docker compose up --detach --build
name: demur

x-demur: &demur
  build:
    context: .
    args:
      EXTRAS: ${DEMUR_EXTRAS:-}
  env_file: .env
  volumes:
    - workspace:/data
  depends_on:
    database:
      condition: service_healthy
  restart: unless-stopped
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-database-access: &database-access
  # The password stays out of the URL, where some characters would need escaping.
  DEMUR_DATABASE_URL: postgresql://demur@database:5432/demur
  PGPASSWORD: &password ${POSTGRES_PASSWORD:?Choose a password for the database, and put it in .env}

services:
  app:
    <<: *demur
    command: [serve, --host, 0.0.0.0, --no-jobs]
    environment:
      <<: *database-access
      DEMUR_PUBLIC_URL: ${DEMUR_PUBLIC_URL:-http://localhost:${DEMUR_PUBLISHED_PORT:-8501}}
    ports:
      - ${DEMUR_PUBLISHED_HOST:-127.0.0.1}:${DEMUR_PUBLISHED_PORT:-8501}:8501
    stop_grace_period: 30s

  worker:
    <<: *demur
    command: [worker]
    environment: *database-access
    # It waits for the calls in flight, which are paid for, and stores them.
    stop_grace_period: 3m

  database:
    image: postgres:17
    # Each app and worker keeps a pool of connections.
    command: [postgres, -c, max_connections=300]
    environment:
      POSTGRES_USER: demur
      POSTGRES_DB: demur
      POSTGRES_PASSWORD: *password
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # By TCP, since the server that sets up a new database already answers on the socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, demur]
      interval: 5s
      start_period: 1m
    restart: unless-stopped
    shm_size: 256mb
    stop_grace_period: 1m

volumes:
  workspace:
  database:
