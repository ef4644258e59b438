// The JSON of the HTTP API, as far as type-checked modules read it. openapi.yaml is the reference.

/**
 * @template T
 * @typedef {{ items: T[], next: string | null }} Page
 */

/** @typedef {Error & { status?: number, errors?: string[] }} RequestError */

/** @typedef {{ at: string, outcome: string, duration_ms?: number, usage?: object }} Attempt */

/** @typedef {{ bot?: string | null, step?: string | null, workflow?: string | null }} Owner */

/**
 * @typedef {object} Task A task of a workflow's run, or an element of a `for_each` task.
 * @property {string} kind
 * @property {string} target
 * @property {string[]} needs
 * @property {string[]} after
 * @property {string} status
 * @property {unknown} [output]
 * @property {unknown} [draft]
 * @property {string | null} [source]
 * @property {string | null} [reason]
 * @property {string | null} [reviewed_by]
 * @property {Attempt[]} attempts
 * @property {string[]} [tool_call_ids]
 * @property {number} budget_ms
 * @property {string | null} [started_at]
 * @property {string | null} [ended_at]
 * @property {unknown} [item]
 * @property {Task[] | null} [elements]
 */

/**
 * @typedef {object} RunStatus
 * @property {string} id
 * @property {string} status
 * @property {string | null} reason
 * @property {string | null} reviewed_by
 */

/**
 * @typedef {object} RunDetails
 * @property {string | null} step
 * @property {string} [workflow]
 * @property {Record<string, Task>} [tasks] Absent for a step, and in a list.
 * @property {number} [budget_ms]
 * @property {string} created_at
 * @property {string} updated_at
 * @property {string} subject
 * @property {unknown} draft
 * @property {unknown} [tool_calls]
 * @property {string | null} [reviewer_token]
 * @property {{ type: string, at: string }[]} events
 */

/** @typedef {RunStatus & RunDetails} Run */

/** @typedef {{ id: string, kind: string, pinned?: boolean, attempts: Attempt[] }} DeadLetter */

/**
 * @typedef {object} ToolCall
 * @property {string} id
 * @property {string} tool
 * @property {string} effect
 * @property {string} status
 * @property {unknown} arguments
 * @property {unknown} [result]
 * @property {string | null} [error]
 * @property {unknown} [late_result]
 * @property {Attempt[]} attempts
 * @property {string} [bot]
 * @property {string} [conversation]
 * @property {string} [turn]
 * @property {{ id?: string }} [sender]
 * @property {string} [step]
 * @property {string} [workflow]
 * @property {string} [subject]
 * @property {string} [run]
 * @property {string | null} [reviewed_by]
 * @property {string | null} [resolved_by]
 * @property {string | null} [expires_at]
 * @property {string} created_at
 * @property {string} updated_at
 */

/**
 * @typedef {object} Turn
 * @property {string} id
 * @property {string} outcome
 * @property {string[]} covers
 * @property {string[]} [omitted]
 * @property {string[]} [tool_call_ids]
 * @property {ToolCall[]} [toolCalls] Added by `loadToolCalls`.
 */

/**
 * @typedef {object} ConversationEvent
 * @property {number} id
 * @property {string} type
 * @property {string} at
 * @property {{ id: string, role: string, text: string }} [message]
 * @property {Turn} [turn]
 * @property {string} [ref]
 * @property {string} [edited_at]
 * @property {string} [deleted_at]
 * @property {{ status: string, error?: string | null }} [delivery]
 * @property {ToolCall} [toolCall] Added by `loadToolCalls`.
 * @property {boolean} [isTurnLoaded] Added with `toolCall`: whether a loaded turn lists the call.
 */

/**
 * @typedef {object} ConversationView
 * @property {number} version
 * @property {ConversationEvent[]} events
 * @property {Turn[]} turns
 * @property {number | null} earlier
 */

/**
 * @typedef {object} ModelHealth
 * @property {string} name
 * @property {boolean} breaker_open
 * @property {boolean} throttled
 * @property {number} consecutive_failures
 * @property {string | null} last_error
 */

/**
 * @typedef {object} Counters
 * @property {number} calls
 * @property {number} failed_calls
 */

/**
 * @typedef {object} UsageTotals
 * @property {number} calls
 * @property {number} input_tokens
 * @property {number} output_tokens
 * @property {number} unpriced_tokens
 * @property {number} cost
 * @property {number} estimated_calls
 * @property {number} estimated_cost
 */

/** @typedef {UsageTotals & { hour: string, model: string }} UsageGroup */

export {};
