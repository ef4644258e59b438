server:
  port: ${LULL_PORT:-8080}
  cors_origins: ["${PAGE_ORIGIN:-http://127.0.0.1:8000}"]

models:
  mine:
    provider: http
    url: ${BOT_URL:-http://127.0.0.1:3000}

bots:
  support:
    models: [mine]
    window: 1s
    conversation_rate: 60/h
    # No `channel`: the page reads the replies from the event stream.
