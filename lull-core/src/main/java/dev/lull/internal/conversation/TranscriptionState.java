package dev.lull.internal.conversation;

import dev.lull.internal.execution.Execution;
import dev.lull.internal.storage.StoredDocument;

/** The transcription of one audio attachment, until its result is stored with the message. */
@StoredDocument
final class TranscriptionState {
  long number;
  long eventId;
  int attachmentIndex;
  Execution execution = new Execution();
}
