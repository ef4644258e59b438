server:
  port: ${LULL_PORT:-8080}

models:
  mine:
    provider: http
    url: ${BOT_URL:-http://127.0.0.1:3000}

bots:
  support:
    models: [mine]
    resume_after: 12h
    # Add a `channel` to put the same bot on Telegram, Slack, WhatsApp or Chatwoot.
