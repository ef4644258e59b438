# A deployment template. Secrets and addresses come from the environment. Lull writes nothing to
# this file's directory, so it can be read-only. docs/configuration.md lists every key.

server:
  host: "${LULL_HOST:-127.0.0.1}"
  port: "${LULL_PORT:-8080}"

database: "${LULL_DATABASE:-/var/lib/lull/lull.db}"

# If you raise this, raise the stop timeouts in compose.yaml and lull.service by the same amount.
stop_limit: 25s

tokens:
  operator: {secret: "${LULL_TOKEN}", role: operator}

models:
  main:
    provider: openai
    url: "${OPENAI_URL:-https://api.openai.com/v1}"
    model: gpt-4o-mini
    api_key: "${OPENAI_API_KEY:-}"

bots:
  support:
    models: [main]
    system: You help our customers. Be brief.
