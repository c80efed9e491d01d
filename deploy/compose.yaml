# One container on SQLite. From the repository's root, with the tokens in .env:
#   docker compose --file deploy/compose.yaml up --detach --build
name: farebird

services:
  farebird:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    env_file: ../.env
    environment:
      FAREBIRD_CACHE_DIR: /opt/farebird/models
      FAREBIRD_DATABASE_URL: sqlite:////data/farebird.db
      FAREBIRD_LISTEN_HOST: 0.0.0.0
    ports: ["127.0.0.1:9464:9464"]
    volumes: ["data:/data"]
    tmpfs: [/tmp]
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    init: true
    restart: unless-stopped
    # The turns in hand get 25 s, and their replies 5 s more.
    stop_grace_period: 45s
    logging:
      driver: local

volumes:
  data:
