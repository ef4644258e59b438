package dev.lull;

/** The maximum sizes that Lull accepts. A request past a limit is rejected and changes nothing. */
public final class Limits {
  /**
   * Characters in a message id, conversation id, subject or sender's name. A valid id also is not
   * empty, and has no NUL character or unpaired surrogate.
   */
  public static final int ID_CHARS = 512;

  /** Characters in one message. */
  public static final int MESSAGE_CHARS = 100_000;

  /** Attachments on one message. */
  public static final int ATTACHMENTS = 32;

  /** Unanswered messages in one conversation. */
  public static final int UNANSWERED_MESSAGES = 500;

  /** Total characters in the unanswered messages of one conversation. */
  public static final int UNANSWERED_CHARS = 2_000_000;

  /** Bytes in a request body, or in a run's input as JSON. */
  public static final int BODY_BYTES = 4 << 20;

  /** Characters in a step's rendered prompt. */
  public static final int PROMPT_CHARS = 5_000_000;

  /** Section iterations and variable lookups in rendering one prompt. */
  public static final int PROMPT_STEPS = 5_000_000;

  /** Bytes in a model's response. */
  public static final int RESPONSE_BYTES = 4 << 20;

  /** Tool calls in one response of a model. */
  public static final int TOOL_CALLS = 16;

  /** Characters in the arguments of a tool call, as JSON. */
  public static final int TOOL_ARGUMENT_CHARS = 100_000;

  /** Characters of a tool's result that can be stored. A longer result is truncated. */
  public static final int TOOL_RESULT_CHARS = 1_000_000;

  /** Writes of one conversation or subject that are unsettled or unreported. */
  public static final int UNREPORTED_WRITES = 256;

  /** Ids in one request for tool calls. */
  public static final int TOOL_CALL_IDS = 100;

  /** Tasks in a workflow. */
  public static final int WORKFLOW_TASKS = 1000;

  /** Elements of one {@code for_each} task. */
  public static final int FOR_EACH_ELEMENTS = 1000;

  /** Tasks and elements of one run together. */
  public static final int RUN_TASKS = 10_000;

  /** Steps and tools that one run of a workflow executes at a time. Further ones are queued. */
  public static final int PARALLEL_TASKS = 32;

  /** Levels of arrays and objects in any JSON. */
  public static final int JSON_DEPTH = 100;

  /** Items on one page of a list. */
  public static final int PAGE_ITEMS = 1000;

  private Limits() {}
}
