# UNTESTED: this file has not been run with Docker.
# Put LULL_TOKEN, POSTGRES_PASSWORD and OPENAI_API_KEY in a .env file in this directory.
# The password becomes part of a URL, so keep it to letters and digits: openssl rand -hex 24

services:
  lull:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    environment:
      LULL_DATABASE: "postgres://lull:${POSTGRES_PASSWORD:?set it in .env}@postgres/lull"
      LULL_TOKEN: "${LULL_TOKEN:?set it in .env}"
      OPENAI_API_KEY: "${OPENAI_API_KEY:-}"
    volumes:
      - ./lull.yaml:/etc/lull/lull.yaml:ro
    ports:
      # Lull serves plain HTTP. Add a TLS reverse proxy before you expose this port.
      - "127.0.0.1:8080:8080"
    depends_on:
      postgres:
        condition: service_healthy
    restart: unless-stopped
    # stop_limit plus 20 s to release leases.
    stop_grace_period: 45s
    read_only: true
    tmpfs:
      # SQLite's driver unpacks its native library here.
      - /tmp:exec
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

  postgres:
    image: postgres:14.4
    environment:
      POSTGRES_USER: lull
      POSTGRES_PASSWORD: "${POSTGRES_PASSWORD:?set it in .env}"
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Use TCP: the temporary server that initializes the data listens only on a Unix socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=lull]
      interval: 2s
      retries: 30
    restart: unless-stopped

volumes:
  postgres: {}
