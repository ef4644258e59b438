# The demo's configuration. Its durations are short, so that the scenarios take a few seconds.
server: {port: "${PORT}"}
stop_limit: 2s

models:
  chat: {provider: openai, url: "${STUB_URL}/v1", model: scripted-chat}
  drafter: {provider: openai, url: "${STUB_URL}/v1", model: scripted-drafter, timeout: 3s}

destinations:
  team: {type: slack, url: "${STUB_URL}/team"}
  helpdesk: {type: webhook, url: "${STUB_URL}/customer", secret: "${WEBHOOK_SECRET}"}

tools:
  get_order:
    description: Returns an order.
    parameters: {type: object, required: [order], properties: {order: {type: string}}}
    effect: read
    method: GET
    url: "${STUB_URL}/orders/{{arguments.order}}"
  refund:
    description: Refunds an order.
    parameters: {type: object, required: [order], properties: {order: {type: string}}}
    url: "${STUB_URL}/refunds"

bots:
  support:
    models: [chat]
    tools: [get_order, refund]
    window: 1.5s
    channel: {type: webhook, url: "${STUB_URL}/customer", secret: "${WEBHOOK_SECRET}"}

steps:
  classify:
    models: [drafter]
    prompt: "Classify this ticket: {{title}}"
    schema:
      type: object
      properties:
        priority: {type: string, enum: [low, normal, urgent]}
      required: [priority]
      additionalProperties: false
  draft:
    models: [drafter]
    prompt: "Draft an answer to this {{priority}} ticket: {{title}}"
    review: always

workflows:
  ticket:
    budget: 30s
    tasks:
      classify: {step: classify}
      page:
        send: team
        text: "Urgent: {{input.title}}"
        needs: [classify]
        if: "tasks.classify.priority == 'urgent'"
      draft:
        step: draft
        needs: [classify]
        input: "{title: input.title, priority: tasks.classify.priority}"
      reply: {send: helpdesk, needs: [draft], input: "{ticket: subject, text: tasks.draft}"}
    output: tasks.draft
