server:
  port: ${LULL_PORT:-8080}
models:
  main:
    provider: openai
    url: ${MODEL_URL:-https://api.openai.com/v1}
    model: ${MODEL:-gpt-4o-mini}
    api_key: ${OPENAI_API_KEY:-}
tools:
  get_order:
    description: Returns one of the customer's orders, with its total and status.
    parameters: {type: object, required: [order], properties: {order: {type: string}}}
    effect: read
    method: GET
    url: "${SHOP_URL:-http://127.0.0.1:3000}/orders/{{arguments.order}}?customer={{sender.id}}"
  refund:
    description: Refunds an amount in euros, at most the order's total.
    parameters:
      type: object
      required: [order, amount]
      properties: {order: {type: string}, amount: {type: number, exclusiveMinimum: 0}}
      additionalProperties: false
    url: ${SHOP_URL:-http://127.0.0.1:3000}/refunds
    body: arguments
    bind: {customer: sender.id} # The model cannot choose whose order it is.
    once_per: arguments.order # So a large refund cannot be split into small ones.
    approval: {unless: "arguments.amount <= `100`"}
bots:
  support:
    models: [main]
    tools: [get_order, refund, handoff]
    system_template: |
      You help our shop's customers. Today is {{today}}.
      Look up an order before you refund it. Hand off what the FAQ does not cover.

      ${file:faq.md}
