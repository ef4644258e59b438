models:
  local:
    provider: openai
    url: ${OLLAMA_URL:-http://127.0.0.1:11434/v1}
    model: ${OLLAMA_MODEL:-llama3.2}
    # Set to true for a model that takes images. One that does not would refuse the whole prompt.
    images: ${OLLAMA_IMAGES:-false}

bots:
  assistant:
    models: [local]
    system: You are a friendly assistant in a Telegram chat. Answer briefly.
    budget: 4m # The first answer waits for the model to load.
    fallback:
      - output: Sorry, I cannot answer right now. Please try again in a minute.
    channel:
      type: telegram # Without a `secret`, Lull polls, so it needs no public address.
      token: ${TELEGRAM_TOKEN}
