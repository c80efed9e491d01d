# Several workers on PostgreSQL, each with a model of its own. From the repository's root, with the tokens and a
# POSTGRES_PASSWORD of your choice in .env:
#   docker compose --env-file .env --file deploy/compose.postgresql.yaml up --detach --build
# To share one model instead, add these to .env:
#   COMPOSE_PROFILES=llama-server
#   FAREBIRD_MODEL_URL=http://llama-server:8080
name: farebird

x-kept-running: &kept-running
  restart: unless-stopped
  security_opt: ["no-new-privileges:true"]
  logging:
    driver: local

x-confined: &confined
  <<: *kept-running
  tmpfs: [/tmp]
  read_only: true
  cap_drop: [ALL]
  init: true

x-farebird: &farebird
  <<: *confined
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  env_file: ../.env
  environment:
    FAREBIRD_CACHE_DIR: /opt/farebird/models
    FAREBIRD_DATABASE_URL: postgresql://farebird@postgres/farebird
    FAREBIRD_LISTEN_HOST: 0.0.0.0
    FAREBIRD_THREADS: ${FAREBIRD_THREADS:-1}
    PGPASSWORD: &password ${POSTGRES_PASSWORD:?put POSTGRES_PASSWORD in .env, and pass --env-file .env}
  depends_on:
    postgres:
      condition: service_healthy
  # The turns in hand get 25 s, and their replies 5 s more.
  stop_grace_period: 45s

services:
  # Telegram lets only one process poll, so there is one of these.
  gateway:
    <<: *farebird
    command: [serve, --role, gateway]
    ports: ["127.0.0.1:9464:9464"]

  worker:
    <<: *farebird
    command: [serve, --role, worker]
    deploy:
      replicas: 3

  scheduler:
    <<: *farebird
    command: [serve, --role, scheduler]

  llama-server:
    <<: *confined
    profiles: [llama-server]
    build:
      context: ..
      dockerfile: deploy/Dockerfile
      target: llama-server

  postgres:
    <<: *kept-running
    image: postgres:17
    # Each Farebird process takes up to 16.
    command: [postgres, -c, max_connections=200]
    environment:
      POSTGRES_USER: farebird
      POSTGRES_PASSWORD: *password
    healthcheck:
      # Over TCP, as the server that sets up a new database listens only on its socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, farebird]
      interval: 5s
      start_period: 60s
    volumes: ["postgres:/var/lib/postgresql/data"]

volumes:
  postgres:
