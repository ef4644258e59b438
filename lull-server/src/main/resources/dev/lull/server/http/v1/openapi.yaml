# Served as /openapi.json. Tests hold it to the endpoints and to the answers that they give.
openapi: 3.0.3
info:
  title: Lull
  version: "1"
  description: >-
    Makes an AI model's answer count once. Each operation's x-role is the lowest role that may call
    it (metrics < client < reviewer < operator). What is outside a token's scope is 404, and absent
    from lists. In a request, null counts as absent.
  license: {name: Apache-2.0}
servers:
  - url: /
security:
  - token: []

paths:
  /v1/bots:
    get:
      operationId: listBots
      tags: [Conversations]
      summary: List the bots
      x-role: client
      responses:
        "200":
          description: The bots.
          content: {application/json: {schema: {$ref: "#/components/schemas/BotPage"}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/bots/{bot}/conversations:
    get:
      operationId: listConversations
      tags: [Conversations]
      summary: List conversations, the most recently active first
      x-role: client
      parameters:
        - $ref: "#/components/parameters/bot"
        - $ref: "#/components/parameters/paused"
        - $ref: "#/components/parameters/search"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/after"
      responses:
        "200":
          description: A page.
          content: {application/json: {schema: {$ref: "#/components/schemas/ConversationPage"}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/bots/{bot}/conversations/{conversation}:
    get:
      operationId: getConversation
      tags: [Conversations]
      summary: Read a conversation
      x-role: client
      parameters:
        - $ref: "#/components/parameters/bot"
        - $ref: "#/components/parameters/conversation"
        - $ref: "#/components/parameters/eventLimit"
        - $ref: "#/components/parameters/beforeEvent"
      responses:
        "200":
          description: The state and the latest events, oldest first. A conversation token gets a PublicConversation.
          content:
            application/json:
              schema:
                oneOf:
                  - $ref: "#/components/schemas/Conversation"
                  - $ref: "#/components/schemas/PublicConversation"
        default: {$ref: "#/components/responses/Problem"}
    delete:
      operationId: eraseConversation
      tags: [Conversations]
      summary: Erase a conversation with its timers, deliveries and dead letters
      x-role: operator
      parameters:
        - $ref: "#/components/parameters/bot"
        - $ref: "#/components/parameters/conversation"
      responses:
        "204":
          description: Erased.
        default: {$ref: "#/components/responses/Problem"}
  /v1/bots/{bot}/conversations/{conversation}/messages:
    post:
      operationId: postMessage
      tags: [Conversations]
      summary: Post a user's message
      description: A known id with different text is rejected with 422.
      x-role: client
      parameters:
        - $ref: "#/components/parameters/bot"
        - $ref: "#/components/parameters/conversation"
        - $ref: "#/components/parameters/idempotencyKey"
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/NewMessage"}}}
      responses:
        "200":
          description: The id was known, and nothing changed.
          content: {application/json: {schema: {$ref: "#/components/schemas/Receipt"}}}
        "202":
          description: Stored.
          content: {application/json: {schema: {$ref: "#/components/schemas/Receipt"}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/bots/{bot}/conversations/{conversation}/messages/{id}:
    put:
      operationId: editMessage
      tags: [Conversations]
      summary: Replace a message's text
      description: An edit of an answered message changes history only.
      x-role: client
      parameters:
        - $ref: "#/components/parameters/bot"
        - $ref: "#/components/parameters/conversation"
        - $ref: "#/components/parameters/id"
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/Edit"}}}
      responses:
        "200":
          description: Stored.
          content: {application/json: {schema: {$ref: "#/components/schemas/Receipt"}}}
        default: {$ref: "#/components/responses/Problem"}
    delete:
      operationId: deleteMessage
      tags: [Conversations]
      summary: Remove a message's text and attachments
      description: A draft that covers it is discarded.
      x-role: client
      parameters:
        - $ref: "#/components/parameters/bot"
        - $ref: "#/components/parameters/conversation"
        - $ref: "#/components/parameters/id"
      responses:
        "200":
          description: Deleted, now or earlier.
          content: {application/json: {schema: {$ref: "#/components/schemas/Receipt"}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/bots/{bot}/conversations/{conversation}/pause:
    post:
      operationId: pause
      tags: [Conversations]
      summary: Pause the bot, so that a person can reply
      x-role: client
      parameters:
        - $ref: "#/components/parameters/bot"
        - $ref: "#/components/parameters/conversation"
      responses:
        "200":
          description: Paused.
          content: {application/json: {schema: {$ref: "#/components/schemas/Paused"}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/bots/{bot}/conversations/{conversation}/resume:
    post:
      operationId: resume
      tags: [Conversations]
      summary: Resume the bot
      x-role: client
      parameters:
        - $ref: "#/components/parameters/bot"
        - $ref: "#/components/parameters/conversation"
      responses:
        "200":
          description: Resumed.
          content: {application/json: {schema: {$ref: "#/components/schemas/Paused"}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/bots/{bot}/conversations/{conversation}/replies:
    post:
      operationId: replyAsStaff
      tags: [Conversations]
      summary: Post a person's reply, which pauses the bot, or the application's message
      x-role: client
      parameters:
        - $ref: "#/components/parameters/bot"
        - $ref: "#/components/parameters/conversation"
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/StaffReply"}}}
      responses:
        "200":
          description: The id was known, and nothing changed.
          content: {application/json: {schema: {$ref: "#/components/schemas/Receipt"}}}
        "202":
          description: Stored.
          content: {application/json: {schema: {$ref: "#/components/schemas/Receipt"}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/bots/{bot}/conversations/{conversation}/events:
    get:
      operationId: followEvents
      tags: [Conversations]
      summary: Stream the conversation as server-sent events
      description: Without an id to resume from, the stream starts at the first event.
      x-role: client
      parameters:
        - $ref: "#/components/parameters/bot"
        - $ref: "#/components/parameters/conversation"
        - $ref: "#/components/parameters/afterEvent"
        - $ref: "#/components/parameters/lastEventId"
      responses:
        "200":
          description: >-
            The data of each is a ConversationEvent, and its name is that event's type. A bot with
            streaming adds DRAFT_DELTA {type, turn, attempt, text} and DRAFT_DISCARDED {type, turn,
            attempt}, which have no id and are not stored.
          content: {text/event-stream: {schema: {type: string}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/bots/{bot}/conversations/{conversation}/tokens:
    post:
      operationId: createConversationToken
      tags: [Conversations]
      summary: Issue a token for a browser
      description: It may call postMessage, getConversation and followEvents for this conversation.
      x-role: client
      parameters:
        - $ref: "#/components/parameters/bot"
        - $ref: "#/components/parameters/conversation"
      requestBody:
        content: {application/json: {schema: {$ref: "#/components/schemas/NewConversationToken"}}}
      responses:
        "201":
          description: The token.
          content: {application/json: {schema: {$ref: "#/components/schemas/ConversationToken"}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/turns/{id}/pin:
    post:
      operationId: pinTurn
      tags: [Conversations]
      summary: Pin a turn, so that one attempt may have side effects
      description: >-
        With head_start, the response waits for the window to close. 409 if the turn is stale,
        paused or pinned by another attempt, or while an earlier pinned turn has an open dead letter.
      x-role: client
      parameters:
        - $ref: "#/components/parameters/id"
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/Pin"}}}
      responses:
        "200":
          description: Only this attempt may have side effects.
          content: {application/json: {schema: {$ref: "#/components/schemas/Pinned"}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/steps:
    get:
      operationId: listSteps
      tags: [Runs]
      summary: List the steps
      x-role: client
      responses:
        "200":
          description: The steps.
          content: {application/json: {schema: {$ref: "#/components/schemas/StepPage"}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/steps/{step}/runs:
    post:
      operationId: submitRun
      tags: [Runs]
      summary: Submit a run, or join the one with this subject and version
      description: Waits 30s by default. A repeat has the header Idempotent-Replayed. Different input gets 422.
      x-role: client
      parameters:
        - $ref: "#/components/parameters/step"
        - $ref: "#/components/parameters/wait"
        - $ref: "#/components/parameters/idempotencyKey"
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/NewRun"}}}
      responses:
        "200":
          description: The output is usable.
          content: {application/json: {schema: {$ref: "#/components/schemas/Run"}}}
        "202":
          description: Queued, running, in review, or waiting for a person to approve or resolve a tool call.
          content: {application/json: {schema: {$ref: "#/components/schemas/Run"}}}
        "424":
          description: Ended without output.
          content: {application/json: {schema: {$ref: "#/components/schemas/Run"}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/workflows:
    get:
      operationId: listWorkflows
      tags: [Runs]
      summary: List the workflows
      x-role: client
      responses:
        "200":
          description: The workflows.
          content: {application/json: {schema: {$ref: "#/components/schemas/WorkflowPage"}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/workflows/{workflow}/runs:
    post:
      operationId: submitWorkflowRun
      tags: [Runs]
      summary: Submit a workflow's run, or join the one with this subject and version
      description: Waits 30s by default. A repeat has the header Idempotent-Replayed. Different input gets 422.
      x-role: client
      parameters:
        - $ref: "#/components/parameters/workflow"
        - $ref: "#/components/parameters/wait"
        - $ref: "#/components/parameters/idempotencyKey"
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/NewRun"}}}
      responses:
        "200":
          description: The output is usable.
          content: {application/json: {schema: {$ref: "#/components/schemas/Run"}}}
        "202":
          description: Queued, running, in review, or waiting for an event or a person.
          content: {application/json: {schema: {$ref: "#/components/schemas/Run"}}}
        "424":
          description: Ended without output.
          content: {application/json: {schema: {$ref: "#/components/schemas/Run"}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/runs/cancel:
    post:
      operationId: cancelRuns
      tags: [Runs]
      summary: Cancel the unfinished runs of a step or workflow
      x-role: operator
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/RunSelection"}}}
      responses:
        "200":
          description: The number of cancelled runs.
          content: {application/json: {schema: {$ref: "#/components/schemas/Cancelled"}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/runs:
    get:
      operationId: listRuns
      tags: [Runs]
      summary: List runs, the most recently changed first
      x-role: client
      parameters:
        - $ref: "#/components/parameters/stepFilter"
        - $ref: "#/components/parameters/workflowFilter"
        - $ref: "#/components/parameters/status"
        - name: source
          in: query
          description: Only the runs that a fallback rule answered.
          schema: {type: string, enum: [fallback]}
        - $ref: "#/components/parameters/search"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/after"
      responses:
        "200":
          description: A page.
          content: {application/json: {schema: {$ref: "#/components/schemas/RunPage"}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/runs/{id}:
    get:
      operationId: getRun
      tags: [Runs]
      summary: Read a run
      x-role: client
      parameters:
        - $ref: "#/components/parameters/id"
        - $ref: "#/components/parameters/wait"
      responses:
        "200":
          description: The run, in any status.
          content: {application/json: {schema: {$ref: "#/components/schemas/Run"}}}
        default: {$ref: "#/components/responses/Problem"}
    delete:
      operationId: eraseRun
      tags: [Runs]
      summary: Erase every version of the run's subject, with its tool calls, deliveries and dead letters
      x-role: operator
      parameters:
        - $ref: "#/components/parameters/id"
      responses:
        "204":
          description: Erased.
        default: {$ref: "#/components/responses/Problem"}
  /v1/runs/{id}/approve:
    post:
      operationId: approveRun
      tags: [Runs]
      summary: Release a draft, or an edit of it
      description: An edit that violates the schema gets 422, and a run with a different decision 409.
      x-role: reviewer
      parameters:
        - $ref: "#/components/parameters/id"
      requestBody:
        content: {application/json: {schema: {$ref: "#/components/schemas/Approval"}}}
      responses:
        "200":
          description: Approved, now or earlier.
          content: {application/json: {schema: {$ref: "#/components/schemas/Run"}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/runs/{id}/reject:
    post:
      operationId: rejectRun
      tags: [Runs]
      summary: End a run under review without output
      description: A run with a different decision gets 409.
      x-role: reviewer
      parameters:
        - $ref: "#/components/parameters/id"
      requestBody:
        content: {application/json: {schema: {$ref: "#/components/schemas/Rejection"}}}
      responses:
        "200":
          description: Rejected, now or earlier.
          content: {application/json: {schema: {$ref: "#/components/schemas/Run"}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/runs/{id}/events:
    post:
      operationId: postEvent
      tags: [Runs]
      summary: Give an event to the tasks that wait for it, now or later
      description: Only the first event of a name counts. A name that no task waits for gets 422.
      x-role: client
      parameters:
        - $ref: "#/components/parameters/id"
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/NewEvent"}}}
      responses:
        "200":
          description: Stored, now or earlier.
          content: {application/json: {schema: {$ref: "#/components/schemas/Run"}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/runs/{id}/cancel:
    post:
      operationId: cancelRun
      tags: [Runs]
      summary: End a run without output
      description: A write in flight finishes. A run that has ended otherwise gets 409.
      x-role: operator
      parameters:
        - $ref: "#/components/parameters/id"
      responses:
        "200":
          description: Cancelled, now or earlier.
          content: {application/json: {schema: {$ref: "#/components/schemas/Run"}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/tool-calls:
    get:
      operationId: listToolCalls
      tags: [Tool calls]
      summary: List tool calls, newest first, or read those with the given ids
      x-role: client
      parameters:
        - {name: status, in: query, schema: {$ref: "#/components/schemas/ToolCallStatus"}}
        - $ref: "#/components/parameters/botFilter"
        - $ref: "#/components/parameters/stepFilter"
        - $ref: "#/components/parameters/workflowFilter"
        - $ref: "#/components/parameters/since"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/after"
        - name: ids
          in: query
          description: Returns these calls in this order, except those that are not stored. It excludes every other parameter.
          explode: false
          schema: {type: array, maxItems: 100, items: {type: string}}
      responses:
        "200":
          description: A page.
          content: {application/json: {schema: {$ref: "#/components/schemas/ToolCallPage"}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/tool-calls/{id}:
    get:
      operationId: getToolCall
      tags: [Tool calls]
      summary: Read a tool call
      x-role: client
      parameters:
        - $ref: "#/components/parameters/id"
      responses:
        "200":
          description: The call, in any status.
          content: {application/json: {schema: {$ref: "#/components/schemas/ToolCall"}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/tool-calls/{id}/approve:
    post:
      operationId: approveToolCall
      tags: [Tool calls]
      summary: Approve a write, with exactly the arguments that it shows
      description: >-
        409 if the conversation is at another version, if the call does not await approval, or
        while the tool has an UNKNOWN call in the conversation or subject.
      x-role: reviewer
      parameters:
        - $ref: "#/components/parameters/id"
      requestBody:
        content: {application/json: {schema: {$ref: "#/components/schemas/ToolCallApproval"}}}
      responses:
        "200":
          description: Approved, now or earlier.
          content: {application/json: {schema: {$ref: "#/components/schemas/ToolCall"}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/tool-calls/{id}/reject:
    post:
      operationId: rejectToolCall
      tags: [Tool calls]
      summary: Reject a write that awaits approval
      description: A call in another status gets 409.
      x-role: reviewer
      parameters:
        - $ref: "#/components/parameters/id"
      requestBody:
        content: {application/json: {schema: {$ref: "#/components/schemas/ToolCallRejection"}}}
      responses:
        "200":
          description: Rejected, now or earlier.
          content: {application/json: {schema: {$ref: "#/components/schemas/ToolCall"}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/tool-calls/{id}/resolve:
    post:
      operationId: resolveToolCall
      tags: [Tool calls]
      summary: Record the outcome of an UNKNOWN write, and close its dead letter
      description: A call in another status gets 409.
      x-role: operator
      parameters:
        - $ref: "#/components/parameters/id"
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/ToolCallResolution"}}}
      responses:
        "200":
          description: Resolved, now or earlier.
          content: {application/json: {schema: {$ref: "#/components/schemas/ToolCall"}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/dead-letters:
    get:
      operationId: listDeadLetters
      tags: [Dead letters]
      summary: List open dead letters, newest first
      x-role: operator
      parameters:
        - $ref: "#/components/parameters/stepFilter"
        - $ref: "#/components/parameters/workflowFilter"
        - $ref: "#/components/parameters/botFilter"
        - $ref: "#/components/parameters/since"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/after"
      responses:
        "200":
          description: A page.
          content: {application/json: {schema: {$ref: "#/components/schemas/DeadLetterPage"}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/dead-letters/redrive:
    post:
      operationId: redriveAll
      tags: [Dead letters]
      summary: Redrive the dead letters with the given ids, or all that match, except pinned turns and tool calls
      x-role: operator
      requestBody:
        content: {application/json: {schema: {$ref: "#/components/schemas/DeadLetterSelection"}}}
      responses:
        "200":
          description: The number of redriven dead letters. A request with `ids` also gets `skipped`.
          content: {application/json: {schema: {$ref: "#/components/schemas/Redriven"}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/dead-letters/discard:
    post:
      operationId: discardAll
      tags: [Dead letters]
      summary: Discard the dead letters with the given ids, except pinned turns and tool calls
      x-role: operator
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/DiscardRequest"}}}
      responses:
        "200":
          description: The number of discarded dead letters, and the skipped ids.
          content: {application/json: {schema: {$ref: "#/components/schemas/Discarded"}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/dead-letters/{id}:
    get:
      operationId: getDeadLetter
      tags: [Dead letters]
      summary: Read a dead letter, open or closed
      x-role: operator
      parameters:
        - $ref: "#/components/parameters/id"
      responses:
        "200":
          description: The dead letter.
          content: {application/json: {schema: {$ref: "#/components/schemas/DeadLetter"}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/dead-letters/{id}/redrive:
    post:
      operationId: redrive
      tags: [Dead letters]
      summary: Retry the work, with a new budget and attempt count
      description: A closed dead letter, or that of a tool call, gets 409.
      x-role: operator
      parameters:
        - $ref: "#/components/parameters/id"
      responses:
        "200":
          description: The dead letter, now closed.
          content: {application/json: {schema: {$ref: "#/components/schemas/DeadLetter"}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/dead-letters/{id}/discard:
    post:
      operationId: discard
      tags: [Dead letters]
      summary: Discard a dead letter permanently
      description: A closed dead letter, or that of a tool call, gets 409.
      x-role: operator
      parameters:
        - $ref: "#/components/parameters/id"
      responses:
        "200":
          description: The dead letter, now closed.
          content: {application/json: {schema: {$ref: "#/components/schemas/DeadLetter"}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/chat/completions:
    post:
      operationId: createChatCompletion
      tags: [OpenAI]
      summary: Run a step on a chat request
      x-role: client
      parameters:
        - $ref: "#/components/parameters/idempotencyKey"
        - $ref: "#/components/parameters/retryCount"
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/ChatRequest"}}}
      responses:
        "200":
          description: The complete, validated output.
          content:
            application/json: {schema: {$ref: "#/components/schemas/ChatCompletion"}}
            text/event-stream: {schema: {type: string}}
        default: {$ref: "#/components/responses/OpenAiError"}
  /v1/responses:
    post:
      operationId: createResponse
      tags: [OpenAI]
      summary: Run a step on a stateless request of the Responses API
      x-role: client
      parameters:
        - $ref: "#/components/parameters/idempotencyKey"
        - $ref: "#/components/parameters/retryCount"
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/ResponsesRequest"}}}
      responses:
        "200":
          description: The complete, validated output.
          content:
            application/json: {schema: {$ref: "#/components/schemas/ModelResponse"}}
            text/event-stream: {schema: {type: string}}
        default: {$ref: "#/components/responses/OpenAiError"}
  /v1/models:
    get:
      operationId: listModels
      tags: [OpenAI]
      summary: List the steps as models
      x-role: client
      responses:
        "200":
          description: The steps.
          content: {application/json: {schema: {$ref: "#/components/schemas/ModelList"}}}
        default: {$ref: "#/components/responses/OpenAiError"}
  /v1/models/{step}:
    get:
      operationId: getModel
      tags: [OpenAI]
      summary: Read one step as a model
      x-role: client
      parameters:
        - $ref: "#/components/parameters/step"
      responses:
        "200":
          description: The step.
          content: {application/json: {schema: {$ref: "#/components/schemas/Model"}}}
        default: {$ref: "#/components/responses/OpenAiError"}
  /channels/{bot}:
    post:
      operationId: receiveUpdate
      tags: [Channels]
      summary: Receive a chat service's webhook
      description: >-
        A request without the service's valid signature gets 401. An update that could not be
        stored gets the status that makes the service retry.
      security: []
      parameters:
        - $ref: "#/components/parameters/bot"
      requestBody:
        required: true
        description: The update, in the service's format.
        content: {application/json: {schema: {type: object}}}
      responses:
        "200":
          description: The update was stored or ignored. Slack's challenge is echoed.
          content: {text/plain: {schema: {type: string}}}
        default: {$ref: "#/components/responses/Problem"}
    get:
      operationId: answerHandshake
      tags: [Channels]
      summary: Respond to WhatsApp's verification request
      security: []
      parameters:
        - $ref: "#/components/parameters/bot"
        - {name: hub.mode, in: query, required: true, schema: {type: string, enum: [subscribe]}}
        - {name: hub.verify_token, in: query, required: true, schema: {type: string}}
        - {name: hub.challenge, in: query, required: true, schema: {type: string}}
      responses:
        "200":
          description: The challenge.
          content: {text/plain: {schema: {type: string}}}
        default: {$ref: "#/components/responses/Problem"}
  /channels/{bot}/files:
    get:
      operationId: followFileLink
      tags: [Channels]
      summary: Fetch an attachment by the signed link that a bot was sent
      security: []
      parameters:
        - $ref: "#/components/parameters/bot"
        - {name: file, in: query, required: true, schema: {type: string}}
        - {name: mime, in: query, required: true, schema: {type: string}}
        - {name: expires, in: query, required: true, schema: {type: integer, format: int64}}
        - {name: signature, in: query, required: true, schema: {type: string}}
      responses:
        "200": {$ref: "#/components/responses/File"}
        default: {$ref: "#/components/responses/Problem"}
  /channels/{bot}/attachment:
    get:
      operationId: getAttachment
      tags: [Channels]
      summary: Fetch an attachment by its stored url, such as telegram:FILE_ID
      x-role: reviewer
      parameters:
        - $ref: "#/components/parameters/bot"
        - {name: url, in: query, required: true, schema: {type: string}}
      responses:
        "200": {$ref: "#/components/responses/File"}
        default: {$ref: "#/components/responses/Problem"}
  /metrics:
    get:
      operationId: getMetrics
      tags: [Node]
      summary: Read this node's metrics
      x-role: metrics
      responses:
        "200":
          description: Prometheus's text format.
          content: {text/plain: {schema: {type: string}}}
        default: {$ref: "#/components/responses/Problem"}
  /healthz:
    get:
      operationId: alive
      tags: [Node]
      summary: Check liveness
      security: []
      responses:
        "200":
          description: The process is alive.
          content: {application/json: {schema: {$ref: "#/components/schemas/Probe"}}}
        default: {$ref: "#/components/responses/Problem"}
  /readyz:
    get:
      operationId: ready
      tags: [Node]
      summary: Check readiness
      description: 503 while the database is unreachable or the node is stopping.
      security: []
      responses:
        "200":
          description: The node is ready.
          content: {application/json: {schema: {$ref: "#/components/schemas/Probe"}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/usage:
    get:
      operationId: getUsage
      tags: [Usage]
      summary: Read the calls, tokens and cost of all nodes
      x-role: operator
      parameters:
        - name: from
          in: query
          description: A date in UTC or a timestamp. Its whole hour is included.
          schema: {type: string}
        - name: to
          in: query
          description: Like from. Hours that start at or after it are omitted.
          schema: {type: string}
        - name: group_by
          in: query
          explode: false
          schema: {type: array, items: {type: string, enum: [hour, day, flow, step, model]}, default: [day, flow, model]}
      responses:
        "200":
          description: At most 50,000 groups, ordered by time, flow, step and model.
          content: {application/json: {schema: {$ref: "#/components/schemas/UsageReport"}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/health:
    get:
      operationId: getHealth
      tags: [Node]
      summary: Read this node's queue, model health, quarantined keys and orphaned work
      x-role: operator
      responses:
        "200":
          description: The state.
          content: {application/json: {schema: {$ref: "#/components/schemas/Health"}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/config/reload:
    post:
      operationId: reloadConfig
      tags: [Node]
      summary: Apply this node's changed configuration file
      description: Responds with 422, and changes nothing, if the file is invalid or a changed key requires a restart.
      x-role: operator
      responses:
        "200":
          description: The configuration is in effect.
          content: {application/json: {schema: {$ref: "#/components/schemas/Reload"}}}
        default: {$ref: "#/components/responses/Problem"}
  /openapi.json:
    get:
      operationId: getOpenApi
      tags: [Node]
      summary: Read this document
      security: []
      responses:
        "200":
          description: This document.
          content: {application/json: {schema: {type: object}}}
        default: {$ref: "#/components/responses/Problem"}

components:
  securitySchemes:
    token: {type: http, scheme: bearer}

  parameters:
    bot: {name: bot, in: path, required: true, schema: {type: string}}
    step: {name: step, in: path, required: true, schema: {type: string}}
    workflow: {name: workflow, in: path, required: true, schema: {type: string}}
    id: {name: id, in: path, required: true, schema: {type: string}}
    conversation:
      name: conversation
      in: path
      required: true
      description: Any text, percent-encoded.
      schema: {type: string, maxLength: 512}
    limit: {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 1000, default: 50}}
    after:
      name: after
      in: query
      description: The previous page's next.
      schema: {type: string}
    search:
      name: search
      in: query
      description: Only conversation ids or subjects that start with this. The exact match is first, and the rest descend.
      schema: {type: string}
    paused: {name: paused, in: query, schema: {type: boolean}}
    stepFilter: {name: step, in: query, schema: {type: string}}
    workflowFilter: {name: workflow, in: query, schema: {type: string}}
    botFilter: {name: bot, in: query, schema: {type: string}}
    status: {name: status, in: query, schema: {$ref: "#/components/schemas/RunStatus"}}
    since: {name: since, in: query, schema: {$ref: "#/components/schemas/Time"}}
    wait:
      name: wait
      in: query
      description: How long to wait for the run to end or to need a person. More than 10m counts as 10m.
      schema: {$ref: "#/components/schemas/Duration"}
    eventLimit:
      name: limit
      in: query
      description: How many of the latest events to read.
      schema: {type: integer, minimum: 1, maximum: 1000, default: 200}
    beforeEvent:
      name: before
      in: query
      description: Reads the events before this id. Pass a response's earlier.
      schema: {type: integer, format: int64, minimum: 1}
    afterEvent:
      name: after
      in: query
      description: The id of the event to start after. Last-Event-ID overrides it.
      schema: {type: integer, format: int64}
    lastEventId: {name: Last-Event-ID, in: header, schema: {type: integer, format: int64}}
    idempotencyKey:
      name: Idempotency-Key
      in: header
      description: Names the run or message, unless the body has a subject or an id.
      schema: {type: string}
    retryCount:
      name: x-stainless-retry-count
      in: header
      description: Above 0, joins the latest run with this body and token.
      schema: {type: integer}

  responses:
    File:
      description: The file, from the chat service. 502 if it is unavailable or larger than 20 MiB.
      content: {"*/*": {schema: {type: string, format: binary}}}
    Problem:
      description: An error that names its cause. 429 and 503 come with Retry-After.
      content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}
    OpenAiError:
      description: An error in OpenAI's format, with the header x-should-retry.
      content: {application/json: {schema: {$ref: "#/components/schemas/OpenAiError"}}}

  schemas:
    Id:
      description: Text of up to 512 characters. A number is converted to its decimal digits.
      oneOf: [{type: string}, {type: number}]
    Time:
      description: ISO 8601 with an offset, or Unix seconds or milliseconds.
      oneOf: [{type: string}, {type: number}]
    Duration: {type: string, example: 30s}
    RunStatus:
      type: string
      enum: [QUEUED, RUNNING, WAITING, AWAITING_HUMAN_REVIEW, SUCCEEDED, REJECTED, SUPERSEDED, DEAD, CANCELLED]
    Priority:
      type: string
      description: A low run gets only the capacity that other work leaves, and waits for any outage to end.
      enum: [normal, low]
    Problem:
      type: object
      required: [type, title, status, detail]
      properties:
        type: {type: string}
        title: {type: string}
        status: {type: integer}
        detail: {type: string}
        errors: {type: array, items: {type: string}, description: The schema validation errors.}
    Person:
      type: object
      properties:
        id: {$ref: "#/components/schemas/Id"}
        name: {type: string}
        metadata: {nullable: true, description: Stored and forwarded unchanged.}
    Attachment:
      type: object
      required: [type, url]
      properties:
        type: {type: string, description: "Such as image, audio, video or file."}
        mime: {type: string}
        url:
          type: string
          description: An http, https or data URL. Only a chat service's own message has a reference instead.
        name: {type: string}
    NewMessage:
      type: object
      properties:
        id: {$ref: "#/components/schemas/Id"}
        text: {type: string, description: Required unless there is an attachment.}
        sender: {$ref: "#/components/schemas/Person"}
        sent_at: {$ref: "#/components/schemas/Time"}
        attachments: {type: array, items: {$ref: "#/components/schemas/Attachment"}}
    Edit:
      type: object
      required: [text]
      properties:
        text: {type: string}
    StaffReply:
      type: object
      required: [id, text]
      properties:
        id: {$ref: "#/components/schemas/Id"}
        text: {type: string}
        sender: {$ref: "#/components/schemas/Person"}
        deliver: {type: boolean, description: False if the user already has it.}
        pause: {type: boolean, description: "False sends it as the bot's message, without a handoff."}
    Receipt:
      type: object
      required: [id, version, duplicate]
      properties:
        id: {type: string}
        version: {type: integer, format: int64}
        duplicate: {type: boolean}
    Paused:
      type: object
      required: [paused]
      properties:
        paused: {type: boolean}
    Pin:
      type: object
      required: [attempt]
      properties:
        attempt: {type: integer, description: The number that the bot was sent.}
    Pinned:
      type: object
      required: [pinned]
      properties:
        pinned: {type: boolean}
    Message:
      type: object
      required: [id, role, text, attachments]
      properties:
        id: {type: string}
        role: {type: string, enum: [user, assistant, staff]}
        text: {type: string}
        sender: {$ref: "#/components/schemas/Person"}
        sent_at: {type: string, format: date-time}
        attachments: {type: array, items: {$ref: "#/components/schemas/Attachment"}}
    Usage:
      type: object
      required: [input_tokens, output_tokens]
      properties:
        input_tokens: {type: integer, format: int64}
        output_tokens: {type: integer, format: int64}
        cached_input_tokens: {type: integer, format: int64, description: Part of input_tokens. Omitted if 0.}
    UsageReport:
      type: object
      required: [items]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/UsageGroup"}}
    UsageGroup:
      type: object
      description: Has only the dimensions in group_by. Estimates are not part of the reported tokens and cost.
      required:
        [calls, input_tokens, cached_input_tokens, output_tokens, unpriced_tokens, cost, estimated_calls,
         estimated_tokens, estimated_cost]
      properties:
        hour: {type: string, format: date-time}
        day: {type: string, format: date}
        flow: {type: string}
        flow_kind: {type: string, enum: [bot, step, workflow]}
        step: {type: string}
        model: {type: string}
        calls: {type: integer, format: int64, description: Includes failed and estimated calls.}
        input_tokens: {type: integer, format: int64}
        cached_input_tokens: {type: integer, format: int64, description: Part of input_tokens.}
        output_tokens: {type: integer, format: int64}
        unpriced_tokens: {type: integer, format: int64, description: The tokens of models without a price.}
        cost: {type: number}
        estimated_calls: {type: integer, format: int64}
        estimated_tokens: {type: integer, format: int64}
        estimated_cost: {type: number}
    Attempt:
      type: object
      required: [outcome, at]
      properties:
        model: {type: string}
        outcome:
          type: string
          enum:
            [OPEN, OK, TRANSIENT, TIMEOUT, INTERRUPTED, PERMANENT, ACCOUNT, INVALID, TRUNCATED,
             REFUSED, CANCELLED, NOT_DELIVERED, REJECTED, UNSURE]
        at: {type: string, format: date-time}
        duration_ms: {type: integer, format: int64}
        error: {type: string}
        usage: {$ref: "#/components/schemas/Usage"}
        cost: {type: number}
        upstream_model: {type: string}
        probe: {type: boolean, description: Whether the call probed an open circuit breaker.}
    Turn:
      type: object
      required: [id, outcome, covers, attempts, sends, waiting_since, started_at]
      properties:
        id: {type: string}
        outcome:
          type: string
          enum: [OPEN, REPLIED, UNDELIVERED, SUPPRESSED, SILENT, DISCARDED, PAUSED, DEAD]
          description: >-
            UNDELIVERED: the channel did not deliver the reply. SUPPRESSED: no model was called,
            because of an autoresponder loop or too many unanswered messages.
        omitted: {type: array, items: {type: string}, description: The ids of the messages that were left out of its prompt after a rejection.}
        covers: {type: array, items: {type: string}, description: The ids of its messages.}
        attempts: {type: array, items: {$ref: "#/components/schemas/Attempt"}}
        tool_call_ids: {$ref: "#/components/schemas/ToolCallIds"}
        sends: {type: array, items: {$ref: "#/components/schemas/Attempt"}}
        waiting_since: {type: string, format: date-time}
        started_at: {type: string, format: date-time}
        ended_at: {type: string, format: date-time}
        source: {type: string}
        reason: {type: string}
    ConversationEvent:
      type: object
      required: [id, type, at]
      properties:
        id: {type: integer, format: int64}
        type:
          type: string
          enum:
            [MESSAGE, EDITED, DELETED, REPLY, TURN_ENDED, PAUSED, RESUMED, LATE_RESPONSE_IGNORED,
             TOOL_CALL, TRANSCRIBED]
        at: {type: string, format: date-time}
        message: {$ref: "#/components/schemas/Message"}
        turn: {$ref: "#/components/schemas/Turn"}
        ref: {type: string, description: "The edited, deleted or transcribed message, the late turn, or the tool call."}
        edited_at: {type: string, format: date-time, description: When its message was last edited.}
        deleted_at: {type: string, format: date-time, description: When its message was deleted.}
        delivery: {$ref: "#/components/schemas/DeliveryState"}
        paused_by: {type: string, enum: [api, bot, staff], description: Who began the pause.}
        attempt: {$ref: "#/components/schemas/Attempt"}
        transcripts: {type: array, items: {$ref: "#/components/schemas/Transcript"}}
    Transcript:
      type: object
      description: The result of transcribing one audio attachment of the event's message.
      required: [attachment, attempts]
      properties:
        attachment: {type: integer, description: "The attachment's index, from 0."}
        text: {type: string, nullable: true, description: Empty for silence.}
        error: {type: string, nullable: true, description: Why the transcription failed.}
        attempts: {type: array, items: {$ref: "#/components/schemas/Attempt"}}
    DeliveryState:
      type: object
      description: On a staff reply that Lull sends, and on a bot's reply that was reported undelivered.
      required: [status]
      properties:
        status: {type: string, enum: [PENDING, RETRYING, DELIVERED, FAILED]}
        error: {type: string}
    ConversationSummary:
      type: object
      required:
        [bot, conversation, version, state, paused, unanswered, active_at, waiting_for_staff_since]
      properties:
        bot: {type: string}
        conversation: {type: string}
        version: {type: integer, format: int64}
        state: {type: string, enum: [IDLE, WAITING, GENERATING, SENDING]}
        paused: {type: boolean}
        paused_at: {type: string, format: date-time, nullable: true, description: When the pause began.}
        unanswered: {type: integer}
        active_at: {type: string, format: date-time}
        waiting_for_staff_since: {type: string, format: date-time, nullable: true, description: Since when a user has waited for a staff reply.}
    Conversation:
      type: object
      required:
        [bot, conversation, version, state, paused, unanswered, active_at, waiting_for_staff_since,
         messages, turns, events, earlier]
      properties:
        bot: {type: string}
        conversation: {type: string}
        version: {type: integer, format: int64}
        state: {type: string, enum: [IDLE, WAITING, GENERATING, SENDING]}
        paused: {type: boolean}
        paused_at: {type: string, format: date-time, nullable: true, description: When the pause began.}
        unanswered: {type: integer}
        active_at: {type: string, format: date-time}
        waiting_for_staff_since: {type: string, format: date-time, nullable: true, description: Since when a user has waited for a staff reply.}
        messages: {type: array, items: {$ref: "#/components/schemas/Message"}}
        turns: {type: array, items: {$ref: "#/components/schemas/Turn"}}
        events: {type: array, items: {$ref: "#/components/schemas/ConversationEvent"}}
        earlier: {type: integer, format: int64, nullable: true, description: "The before that reads the preceding events, if there are any."}
    PublicConversation:
      type: object
      description: Only MESSAGE, REPLY, EDITED and DELETED events, without turns, delivery states or senders' metadata.
      additionalProperties: false
      required: [bot, conversation, messages, events, earlier]
      properties:
        bot: {type: string}
        conversation: {type: string}
        messages: {type: array, items: {$ref: "#/components/schemas/Message"}}
        events: {type: array, items: {$ref: "#/components/schemas/ConversationEvent"}}
        earlier: {type: integer, format: int64, nullable: true}
    NewConversationToken:
      type: object
      properties:
        expires_in: {$ref: "#/components/schemas/Duration"}
        sender: {$ref: "#/components/schemas/Person"}
    ConversationToken:
      type: object
      required: [token, expires_at]
      properties:
        token: {type: string}
        expires_at: {type: string, format: date-time}
    NewRun:
      type: object
      required: [input]
      properties:
        subject: {$ref: "#/components/schemas/Id"}
        version: {type: integer, format: int64, description: "From 1, which is the default."}
        input: {nullable: true, description: Any JSON but null.}
        workflow_budget: {$ref: "#/components/schemas/Duration"}
        priority: {$ref: "#/components/schemas/Priority"}
        notify: {type: boolean, description: "If false, the run sends none of its notifications."}
    NewEvent:
      type: object
      required: [name]
      properties:
        name: {type: string}
        data: {nullable: true, description: The output of the tasks that wait for it.}
    RunSelection:
      type: object
      description: Either `step` or `workflow` is required.
      properties:
        step: {type: string}
        workflow: {type: string}
        priority: {$ref: "#/components/schemas/Priority"}
    Cancelled:
      type: object
      required: [cancelled]
      properties:
        cancelled: {type: integer}
    ReviewedTask:
      type: string
      description: A workflow's task, such as `draft`, or `draft[2]` for an element. Required if several await review.
    Approval:
      type: object
      properties:
        task: {$ref: "#/components/schemas/ReviewedTask"}
        output: {nullable: true, description: An edit of the draft. It replaces any tool calls.}
        by: {$ref: "#/components/schemas/Id"}
    Rejection:
      type: object
      properties:
        task: {$ref: "#/components/schemas/ReviewedTask"}
        reason: {type: string}
        by: {$ref: "#/components/schemas/Id"}
    RunEvent:
      type: object
      required: [type, at]
      properties:
        type:
          type: string
          enum:
            [LATE_RESPONSE_IGNORED, LATE_RESPONSE_USED, APPROVED, REJECTED, REDRIVEN]
        at: {type: string, format: date-time}
        attempt: {type: integer}
    Run:
      type: object
      required:
        [id, key, step, subject, version, input, status, draft, output, source, reason, retryable,
         reviewed_by, reviewer_token, attempts, events, priority, created_at, updated_at]
      properties:
        id: {type: string}
        key: {type: string}
        step: {type: string, nullable: true, description: Null for a workflow.}
        workflow: {type: string}
        subject: {type: string}
        version: {type: integer, format: int64}
        input: {nullable: true}
        status: {$ref: "#/components/schemas/RunStatus"}
        draft: {nullable: true, description: The output submitted for review.}
        output: {nullable: true, description: Null unless the run has succeeded.}
        tool_calls: {type: array, items: {type: object}, description: "The calls of a chat request's own tools, for the caller to execute."}
        tool_call_ids: {$ref: "#/components/schemas/ToolCallIds"}
        source: {type: string, nullable: true, description: A model or fallback.}
        reason: {type: string, nullable: true}
        retryable: {type: boolean, description: Whether a redrive may help.}
        reviewed_by: {type: string, nullable: true}
        reviewer_token: {type: string, nullable: true, description: The name of the token that made the decision.}
        attempts: {type: array, items: {$ref: "#/components/schemas/Attempt"}}
        events: {type: array, items: {$ref: "#/components/schemas/RunEvent"}}
        priority: {$ref: "#/components/schemas/Priority"}
        budget_ms: {type: integer, format: int64, description: "A workflow's shared budget, if it has one."}
        tasks:
          type: object
          description: A workflow's tasks by name. A list of runs omits it.
          additionalProperties: {$ref: "#/components/schemas/TaskRun"}
        created_at: {type: string, format: date-time}
        updated_at: {type: string, format: date-time}
    TaskKind: {type: string, enum: [STEP, TOOL, SEND, WAIT_FOR]}
    TaskRun:
      type: object
      required: [kind, target, needs, after, status, output, attempts, tool_call_ids, budget_ms]
      properties:
        kind: {$ref: "#/components/schemas/TaskKind"}
        target: {type: string, description: "The name of the step, tool, destination or event."}
        needs: {type: array, items: {type: string}}
        after: {type: array, items: {type: string}}
        status:
          type: string
          enum:
            [PENDING, QUEUED, RUNNING, WAITING, AWAITING_HUMAN_REVIEW, SUCCEEDED, SKIPPED, REJECTED,
             DEAD, CANCELLED]
        output: {nullable: true, description: Null unless the task has succeeded.}
        draft: {nullable: true, description: The output submitted for review.}
        source: {type: string, nullable: true, description: A model or fallback.}
        reason: {type: string, nullable: true}
        reviewed_by: {type: string, nullable: true}
        attempts: {type: array, items: {$ref: "#/components/schemas/Attempt"}}
        tool_call_ids: {type: array, items: {type: string}}
        budget_ms: {type: integer, format: int64, description: "The task's share of the budget, or 0 if it has none."}
        started_at: {type: string, format: date-time, nullable: true}
        ended_at: {type: string, format: date-time, nullable: true}
        item: {nullable: true, description: An element's value in the for_each list.}
        elements:
          type: array
          nullable: true
          description: The elements of a for_each task that has started.
          items: {$ref: "#/components/schemas/TaskRun"}
    ToolCallStatus:
      type: string
      enum: [AWAITING_APPROVAL, QUEUED, RUNNING, SUCCEEDED, FAILED, UNKNOWN, REJECTED, CANCELLED]
    ToolCallIds:
      type: array
      description: The tool calls that the models requested, in order. Absent if there are none.
      items: {type: string}
    ToolCall:
      type: object
      required: [id, tool, effect, arguments, status, result, error, attempts, created_at, updated_at]
      properties:
        id: {type: string}
        tool: {type: string, description: "The name that the model wrote, which may be that of no tool."}
        effect: {type: string, enum: [READ, IDEMPOTENT, WRITE]}
        arguments: {description: "The arguments, including bound ones, or the model's text if that is not an object."}
        status: {$ref: "#/components/schemas/ToolCallStatus"}
        result: {nullable: true, description: Null unless the call has succeeded.}
        error: {type: string, nullable: true, description: "Why it is FAILED, UNKNOWN, REJECTED or CANCELLED."}
        late_result: {nullable: true, description: A successful result that arrived after its attempt was abandoned.}
        attempts: {type: array, items: {$ref: "#/components/schemas/Attempt"}}
        bot: {type: string, nullable: true}
        conversation: {type: string, nullable: true}
        version: {type: integer, format: int64, nullable: true, description: "The conversation's current version, which an approval needs."}
        turn: {type: string, nullable: true}
        sender: {type: object, nullable: true, description: The Person who sent the last user message.}
        step: {type: string, nullable: true}
        workflow: {type: string, nullable: true}
        subject: {type: string, nullable: true}
        run: {type: string, nullable: true}
        reviewed_by: {type: string, nullable: true, description: The name of the token that approved or rejected it.}
        resolved_by: {type: string, nullable: true, description: The name of the token that resolved it.}
        expires_at: {type: string, format: date-time, nullable: true, description: When it is cancelled if it still awaits approval.}
        created_at: {type: string, format: date-time}
        updated_at: {type: string, format: date-time}
    ToolCallApproval:
      type: object
      properties:
        version: {type: integer, format: int64, description: The conversation's version that the reviewer saw. Required for a bot's call.}
    ToolCallRejection:
      type: object
      properties:
        reason: {type: string, description: The model receives it.}
    ToolCallResolution:
      type: object
      required: [status]
      properties:
        status: {type: string, enum: [SUCCEEDED, FAILED], description: Whether the write took effect.}
        result: {nullable: true, description: The result or error that the model receives.}
    DeadLetter:
      type: object
      required:
        [id, kind, ref, status, bot, conversation, step, subject, reason, input, attempts, at,
         pinned, closed_by]
      properties:
        id: {type: string}
        kind: {type: string, enum: [run, turn, delivery, tool_call]}
        ref: {type: string, description: "The id of the run, turn, delivery or tool call."}
        status: {type: string, enum: [OPEN, REDRIVEN, DISCARDED, SUPERSEDED, RESOLVED]}
        bot: {type: string, nullable: true}
        conversation: {type: string, nullable: true}
        step: {type: string, nullable: true}
        workflow: {type: string}
        subject: {type: string, nullable: true}
        reason: {type: string}
        input: {nullable: true}
        attempts: {type: array, items: {$ref: "#/components/schemas/Attempt"}}
        at: {type: string, format: date-time}
        pinned: {type: boolean, description: Whether the turn may have had side effects. Bulk actions skip it.}
        closed_by: {type: string, nullable: true, description: The name of the token that closed it.}
    DeadLetterIds:
      type: array
      description: Those of one conversation or run are closed in this order.
      maxItems: 1000
      items: {type: string}
    DeadLetterSelection:
      type: object
      description: Either `ids` or filters. With neither, it selects every open dead letter.
      properties:
        ids: {$ref: "#/components/schemas/DeadLetterIds"}
        step: {type: string}
        workflow: {type: string}
        bot: {type: string}
        since: {$ref: "#/components/schemas/Time"}
    Redriven:
      type: object
      required: [redriven]
      properties:
        redriven: {type: integer}
        skipped: {$ref: "#/components/schemas/SkippedDeadLetters"}
    DiscardRequest:
      type: object
      required: [ids]
      properties:
        ids: {$ref: "#/components/schemas/DeadLetterIds"}
    Discarded:
      type: object
      required: [discarded, skipped]
      properties:
        discarded: {type: integer}
        skipped: {$ref: "#/components/schemas/SkippedDeadLetters"}
    SkippedDeadLetters:
      type: array
      description: The ids that are pinned, closed or unknown, belong to a tool call, or cannot be redriven.
      items:
        type: object
        required: [id, reason]
        properties:
          id: {type: string}
          reason: {type: string}
    Bot:
      type: object
      required:
        [name, models, tools, budget, retries, max_tool_rounds, max_calls, window, max_wait,
         max_discards, head_start]
      properties:
        name: {type: string}
        models: {type: array, items: {type: string}}
        tools: {type: array, items: {type: string}}
        budget: {$ref: "#/components/schemas/Duration"}
        retries: {type: integer}
        max_tool_rounds: {type: integer}
        max_calls: {type: integer}
        window: {$ref: "#/components/schemas/Duration"}
        max_wait: {$ref: "#/components/schemas/Duration"}
        max_discards: {type: integer, nullable: true, description: Null if unlimited.}
        head_start: {type: boolean}
    Step:
      type: object
      required:
        [name, models, tools, budget, retries, max_tool_rounds, max_calls, repairs, review,
         has_effects, schema]
      properties:
        name: {type: string}
        models: {type: array, items: {type: string}}
        tools: {type: array, items: {type: string}}
        budget: {$ref: "#/components/schemas/Duration"}
        retries: {type: integer}
        max_tool_rounds: {type: integer}
        max_calls: {type: integer}
        repairs: {type: integer}
        review: {type: string, enum: [never, always, fallback]}
        has_effects: {type: boolean, description: Whether it has a tool that is not a read.}
        schema: {nullable: true, description: The JSON Schema of the output.}
    Workflow:
      type: object
      required: [name, budget, max_calls, max_duration, has_effects, tasks]
      properties:
        name: {type: string}
        budget: {type: string, nullable: true, description: Null if each task has its own.}
        max_calls: {type: integer, format: int64, description: The most model calls of one run.}
        max_duration: {$ref: "#/components/schemas/Duration"}
        has_effects: {type: boolean, description: "Whether a task is a send, or can call a tool that is not a read."}
        tasks: {type: object, additionalProperties: {$ref: "#/components/schemas/Task"}}
    Task:
      type: object
      required: [kind, target, needs, after]
      properties:
        kind: {$ref: "#/components/schemas/TaskKind"}
        target: {type: string, description: "The name of the step, tool, destination or event."}
        needs: {type: array, items: {type: string}}
        after: {type: array, items: {type: string}}
    BotPage:
      type: object
      required: [items, next]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Bot"}}
        next: {type: string, nullable: true}
    StepPage:
      type: object
      required: [items, next]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Step"}}
        next: {type: string, nullable: true}
    WorkflowPage:
      type: object
      required: [items, next]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Workflow"}}
        next: {type: string, nullable: true}
    ConversationPage:
      type: object
      required: [items, next]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/ConversationSummary"}}
        next: {type: string, nullable: true}
    RunPage:
      type: object
      required: [items, next]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Run"}}
        next: {type: string, nullable: true}
    ToolCallPage:
      type: object
      required: [items, next]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/ToolCall"}}
        next: {type: string, nullable: true}
    DeadLetterPage:
      type: object
      required: [items, next]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/DeadLetter"}}
        next: {type: string, nullable: true}
    Probe:
      type: object
      required: [status]
      properties:
        status: {type: string}
    ModelHealth:
      type: object
      required: [name, breaker_open, throttled, consecutive_failures, last_error, in_flight]
      properties:
        name: {type: string}
        breaker_open: {type: boolean}
        throttled: {type: boolean, description: Whether calls wait because the provider throttles them.}
        consecutive_failures: {type: integer, description: Failed calls since the last valid answer.}
        last_error: {type: string, nullable: true, description: The outcome and error code of the last failed call.}
        in_flight: {type: integer}
    Health:
      type: object
      required: [problem, queued_commands, models, orphans, quarantined, nodes]
      properties:
        problem: {type: string, nullable: true, description: Why the node is not ready.}
        queued_commands: {type: integer}
        models: {type: array, items: {$ref: "#/components/schemas/ModelHealth"}}
        orphans: {type: array, items: {type: string}, description: Work that refers to a name which is no longer configured.}
        quarantined: {type: array, items: {type: string}, description: Up to 100 keys with a row that cannot be processed.}
        nodes: {type: array, items: {$ref: "#/components/schemas/NodeStatus"}, description: The live nodes. Empty while the database is unavailable.}
    NodeStatus:
      type: object
      required: [name, config_hash, seen_at]
      properties:
        name: {type: string, description: The host name and port.}
        config_hash: {type: string, description: Equal on nodes that have the same configuration.}
        seen_at: {type: string, format: date-time}
    Reload:
      type: object
      required: [node, changed]
      properties:
        node: {type: string, description: The name of the node that reloaded.}
        changed: {type: array, items: {type: string}, description: "The added, removed and changed keys, such as bots.support."}
    ChatRequest:
      type: object
      additionalProperties: true
      required: [model, messages]
      properties:
        model: {type: string, description: A step's name.}
        messages: {type: array, items: {type: object}}
        response_format: {type: object}
        stream: {type: boolean}
        stream_options: {type: object}
    ChatCompletion:
      type: object
      required: [id, object, created, model, choices, usage]
      properties:
        id: {type: string, description: The run's id.}
        object: {type: string, enum: [chat.completion]}
        created: {type: integer, format: int64}
        model: {type: string, description: "The model that answered, or fallback."}
        choices: {type: array, items: {type: object}}
        usage: {type: object}
    ResponsesRequest:
      type: object
      additionalProperties: true
      required: [model, input]
      properties:
        model: {type: string, description: A step's name.}
        input: {oneOf: [{type: string}, {type: array, items: {type: object}}]}
        instructions: {type: string, nullable: true}
        text: {type: object}
        tools: {type: array, items: {type: object}}
        stream: {type: boolean}
    ModelResponse:
      type: object
      description: The fields from instructions on repeat the request.
      required: [id, object, created_at, model, status, output, usage]
      properties:
        id: {type: string, description: The run's id.}
        object: {type: string, enum: [response]}
        created_at: {type: integer, format: int64}
        model: {type: string, description: "The model that answered, or fallback."}
        status: {type: string, enum: [completed]}
        output: {type: array, items: {type: object}}
        usage: {type: object}
        store: {type: boolean, enum: [false]}
        error: {nullable: true, description: Always null.}
        incomplete_details: {nullable: true, description: Always null.}
        instructions: {type: string, nullable: true}
        max_output_tokens: {type: integer, nullable: true}
        metadata: {type: object}
        temperature: {type: number, nullable: true}
        top_p: {type: number, nullable: true}
        text: {type: object}
        tools: {type: array, items: {type: object}}
        tool_choice: {oneOf: [{type: string}, {type: object}]}
        parallel_tool_calls: {type: boolean}
    Model:
      type: object
      required: [id, object, created, owned_by]
      properties:
        id: {type: string}
        object: {type: string, enum: [model]}
        created: {type: integer, format: int64}
        owned_by: {type: string}
    ModelList:
      type: object
      required: [object, data]
      properties:
        object: {type: string, enum: [list]}
        data: {type: array, items: {$ref: "#/components/schemas/Model"}}
    OpenAiError:
      type: object
      required: [error]
      properties:
        error: {$ref: "#/components/schemas/OpenAiErrorDetail"}
    OpenAiErrorDetail:
      type: object
      required: [message, type, param, code]
      properties:
        message: {type: string}
        type: {type: string}
        param: {type: string, nullable: true}
        code: {type: string, nullable: true}
