# Lull's configuration. `lull check` validates it, and docs/configuration.md lists every key.
# Durations look like 300ms, 2s, 1.5m or 30d. ${NAME} and ${NAME:-default} read the environment,
# and ${file:faq.md} inserts a file.

server:
  host: 127.0.0.1            # 0.0.0.0 accepts connections from other hosts
  port: 8080

database: lull.db            # a SQLite file in this directory, or postgres://user:password@host/db

# Without tokens, `lull serve` generates an operator token and stores it in lull.token.
# tokens:
#   app: {secret: "${APP_TOKEN}", role: client}      # client, reviewer or operator

models:
  main:
    provider: openai         # openai (and compatible servers), anthropic, gemini or http
    model: gpt-4o-mini
    api_key: "${OPENAI_API_KEY:-}"
    # url: http://127.0.0.1:11434/v1                 # Ollama, which needs no key

# A bot or step may call the tools that it lists. A tool is a write unless its effect is read.
# tools:
#   get_order:
#     description: Returns one of the customer's orders.
#     parameters: {type: object, required: [order], properties: {order: {type: string}}}
#     effect: read
#     method: GET
#     url: "https://shop.example/orders/{{arguments.order}}?customer={{sender.id}}"

# destinations:
#   team: {type: slack, url: "${SLACK_WEBHOOK_URL}"}
# alerts: [team]             # notified of invalid keys, rejected requests and dead letters

# A bot gives one fresh reply to each burst of messages.
bots:
  support:
    models: [main]           # in failover order
    system: You help our customers. Be brief.
    # tools: [get_order, handoff]                    # handoff is built in
    window: 2s               # the debounce window that ends a burst
    fallback:                # used only when the models fail
      - output: Sorry, I cannot answer right now. Please try again in a few minutes.
    # Without a channel, read the replies from the API.
    # channel: {type: telegram, token: "${TELEGRAM_TOKEN}"}
    # channel: {type: webhook, url: "https://app.example/replies", secret: "${REPLY_SECRET}"}

# A step gives one valid result for each subject and version.
steps:
  triage:
    models: [main]
    prompt: |
      Rate this ticket's priority.
      {{title}}
      {{body}}
    schema:                  # or the name of a JSON or YAML file
      type: object
      properties:
        priority: {type: string, enum: [low, normal, urgent]}
      required: [priority]
      additionalProperties: false
    budget: 30s              # for all calls and retry delays
    fallback:                # the first match wins
      - {when: "(?i)outage|down", output: {priority: urgent}}
      - {output: {priority: normal}}
    review: fallback         # a person approves a fallback rule's output
