server:
  port: ${LULL_PORT:-8080}

models:
  main:
    provider: openai
    url: ${MODEL_URL:-https://api.openai.com/v1}
    model: ${MODEL:-gpt-4o-mini}
    api_key: ${OPENAI_API_KEY:-}

destinations:
  oncall: {type: webhook, url: "${HELPDESK_URL:-http://127.0.0.1:3000}/pages"}
  helpdesk: {type: webhook, url: "${HELPDESK_URL:-http://127.0.0.1:3000}/replies"}

steps:
  triage:
    models: [main]
    system: You set the priority of support tickets.
    prompt: "Ticket: {{title}}\n\n{{body}}"
    schema: triage.schema.json
    budget: 20s
    repairs: 1
    fallback: # Used only when the model fails.
      - {when: "(?i)outage|down|data loss", output: {priority: urgent}}
      - output: {priority: normal}
  first-reply:
    models: [main]
    system: You draft the first reply to a support ticket.
    prompt: "Priority: {{priority}}\nTicket: {{ticket.title}}\n\n{{ticket.body}}"
    budget: 40s
    review: always
    fallback:
      - output: Thank you. We are looking into this.

workflows:
  ticket:
    budget: 45s # Shared by both steps. The review is not charged.
    tasks:
      classify:
        step: triage
      page:
        send: oncall
        needs: [classify]
        if: tasks.classify.priority == 'urgent'
        text: "Urgent: {{input.title}}"
      draft:
        step: first-reply
        needs: [classify]
        input: "{ticket: input, priority: tasks.classify.priority}"
      reply:
        send: helpdesk
        needs: [draft]
        input: "{ticket: subject, text: tasks.draft}"
    output: "{priority: tasks.classify.priority, reply: tasks.draft}"
