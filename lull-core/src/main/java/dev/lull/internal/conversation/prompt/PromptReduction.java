package dev.lull.internal.conversation.prompt;

import dev.lull.Bot;
import dev.lull.internal.storage.StoredDocument;
import java.util.ArrayList;
import java.util.List;

/** What an open turn leaves out of its prompt. {@link PromptReducer} changes it. */
@StoredDocument
public final class PromptReduction {
  /** Which messages are omitted, besides the conversation's suspects. */
  enum Scope {
    NONE,
    /** The unanswered messages that exceed the size limit, except the newest. */
    OVERSIZED,
    /** One group of the messages since a model's last reply. */
    GROUP,
    /** All of the messages since a model's last reply, except the newest. */
    RECENT,
    /** Every message but the newest. */
    ALL
  }

  /** The number of reductions, at most {@link Bot#MAX_PROMPT_REDUCTIONS}. */
  int count;

  Scope scope = Scope.NONE;
  int groupIndex;
  List<Long> omittedEventIds = new ArrayList<>();

  /** Whether the messages are omitted for their size, which does not make them suspects. */
  boolean isForSize;

  /** Whether the suspects in the {@link PromptFeedback}'s trial are omitted too. */
  boolean omitsTrial;

  /**
   * Whether a server error caused that. It is weak evidence, since such errors also occur by
   * chance.
   */
  boolean omitsTrialForServerError;

  /** Whether attachments are only named, and earlier writes have only their tool and status. */
  boolean hidesAttachments;

  /** The newest message of the last prompt. It may have been deleted since. */
  long promptNewestId;

  /** The size limits that this turn is testing. The conversation keeps the one that succeeds. */
  List<PromptLimit> limits = new ArrayList<>();
}
