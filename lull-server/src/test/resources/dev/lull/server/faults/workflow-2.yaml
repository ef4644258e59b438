# The workflow of workflow-1.yaml with one task added, two removed, and the others reordered.
workflows:
  order:
    tasks:
      audit:
        step: task
        input: >-
          {subject: subject, revision: `2`, task: 'audit',
          outputs: `{}`}
      charge:
        tool: charge
        needs: [audit]
        input: >-
          {subject: subject, revision: `2`, task: 'charge', serial: input.serial, amount: `5`,
          outputs: {audit: tasks.audit}}
      price:
        step: task
        needs: [charge, packed]
        for_each: input.indexes
        input: >-
          {subject: subject, revision: `2`, task: 'price', index: item,
          outputs: {audit: tasks.audit, charge: tasks.charge}}
      announce:
        send: crm
        needs: [charge]
        input: >-
          {subject: subject, revision: `2`, task: 'announce',
          outputs: {charge: tasks.charge}}
      packed:
        wait_for: packed
        timeout: 1h
      confirm:
        send: crm
        needs: [price]
        after: [announce]
        input: >-
          {subject: subject, revision: `2`, task: 'confirm',
          outputs: {audit: tasks.audit, charge: tasks.charge, price: tasks.price}}
    output: "{subject: subject, revision: `2`, outputs: tasks}"
    notify: [{to: crm, events: [run.succeeded]}]
