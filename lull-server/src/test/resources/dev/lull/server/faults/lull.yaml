server: {port: 0}
database: ${DATABASE:-lull.db}
# Longer than any test, so that a test fails if its work depends on a lease expiring.
lease: ${LEASE:-1h}
stop_limit: ${STOP_LIMIT:-0s}
tokens:
  test: {secret: fault-tests, role: operator}

models:
  main: {provider: http, url: "${STUB_URL}/model/${NODE}"}
  agent: {provider: http, url: "${STUB_URL}/tool-model"}
  worker: {provider: http, url: "${STUB_URL}/task-model/${REVISION:-1}/${NODE}"}

tools:
  charge:
    description: Charges the customer.
    effect: write
    url: "${STUB_URL}/tool/${NODE}"
    approval: {unless: "arguments.amount <= `100`"}
  credit:
    description: Credits the customer.
    effect: idempotent
    url: "${STUB_URL}/tool/${NODE}"
    retries: 1
    approval: {unless: "arguments.amount <= `100`"}

destinations:
  crm: {type: webhook, url: "${STUB_URL}/receiver"}

# Each flow has a fallback, so all work must produce an output however often it is interrupted.
bots:
  support:
    models: [main]
    budget: 1h
    retries: 1
    backoff: 100ms
    fallback: [{output: A colleague will answer.}]
    window: 200ms
    channel: {type: webhook, url: "${STUB_URL}/receiver"}
  shop:
    models: [agent]
    tools: [charge, credit]
    budget: 1h
    retries: 1
    backoff: 100ms
    fallback: [{output: A colleague will answer.}]
    window: 200ms
    head_start: true
    max_discards: 2
    # Longer than any conversation, so that no write leaves the prompt.
    history: 200
    channel: {type: webhook, url: "${STUB_URL}/receiver"}

steps:
  triage:
    models: [main]
    budget: 1h
    retries: 1
    repairs: 1
    backoff: 100ms
    schema: {type: object, properties: {call: {type: integer}}, required: [call]}
    fallback: [{output: {call: 0}}]
    notify: [{to: crm, events: [run.succeeded]}]
  task:
    models: [worker]
    budget: 1h
    retries: 1
    repairs: 0
    backoff: 100ms
    schema: {type: object, properties: {attempt: {type: integer}}, required: [attempt]}
    fallback: [{output: {attempt: 0}}]
  payout:
    models: [agent]
    tools: [charge, credit]
    budget: 1h
    retries: 1
    backoff: 100ms
    fallback: [{output: A colleague will pay.}]
    notify: [{to: crm, events: [run.succeeded]}]
