package dev.lull.internal.conversation;

import dev.lull.LullException;
import dev.lull.internal.execution.Done;
import dev.lull.internal.execution.PublicId;
import dev.lull.internal.util.Preconditions;

/** A channel reports that a part of a reply, which it had accepted, did not arrive. */
public final class ReportUndeliveredCommand extends ConversationCommand<Done> {
  private static final int MAX_ERROR_CHARS = 2000;

  private final PublicId replyId;
  private final int part;
  private final String error;

  public ReportUndeliveredCommand(ConversationRef ref, String replyId, int part, String error) {
    super(ref.getKey());
    this.replyId = PublicId.parse(PublicId.Kind.REPLY, replyId);
    this.part = Preconditions.checkRange("part", part, 0, Integer.MAX_VALUE);
    this.error = error.substring(0, Math.min(error.length(), MAX_ERROR_CHARS));
    if (!this.replyId.getKey().equals(getKey())) {
      throw LullException.notFound("reply " + replyId + " in this conversation");
    }
  }

  @Override
  Done apply(ConversationStateMachine machine) {
    new ReplyTracker(machine).reportUndelivered(replyId, part, error);
    return Done.DONE;
  }
}
