# Appended to lull.yaml. Each input names its task, its revision and the outputs that it has read.
workflows:
  order:
    tasks:
      plan:
        step: task
        input: >-
          {subject: subject, revision: `1`, task: 'plan',
          outputs: `{}`}
      announce:
        send: crm
        needs: [plan]
        input: >-
          {subject: subject, revision: `1`, task: 'announce',
          outputs: {plan: tasks.plan}}
      price:
        step: task
        needs: [plan]
        for_each: input.indexes
        max_parallel: 2
        input: >-
          {subject: subject, revision: `1`, task: 'price', index: item,
          outputs: {plan: tasks.plan}}
      charge:
        tool: charge
        needs: [price]
        input: >-
          {subject: subject, revision: `1`, task: 'charge', serial: input.serial, amount: `5`,
          outputs: {plan: tasks.plan, price: tasks.price}}
      packed:
        wait_for: packed
        timeout: 1h
        needs: [announce, charge]
      label:
        step: task
        needs: [packed]
        input: >-
          {subject: subject, revision: `1`, task: 'label',
          outputs: {charge: tasks.charge}}
      confirm:
        send: crm
        needs: [packed]
        input: >-
          {subject: subject, revision: `1`, task: 'confirm',
          outputs: {plan: tasks.plan, price: tasks.price, charge: tasks.charge}}
    output: "{subject: subject, revision: `1`, outputs: tasks}"
    notify: [{to: crm, events: [run.succeeded]}]
