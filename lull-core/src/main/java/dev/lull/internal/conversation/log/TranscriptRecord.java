package dev.lull.internal.conversation.log;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.google.auto.value.AutoValue;
import dev.lull.internal.execution.AttemptRecord;
import dev.lull.internal.storage.StoredDocument;
import dev.lull.view.Transcript;
import java.util.List;
import javax.annotation.Nullable;

/** A {@link Transcript}, as its message's event stores it. It is never mutated. */
@StoredDocument
final class TranscriptRecord {
  int attachment;
  @Nullable String text;
  @Nullable String error;
  List<AttemptRecord> attempts = List.of();

  @AutoValue
  @JsonInclude(JsonInclude.Include.NON_NULL)
  abstract static class View implements Transcript {}

  /** What a model reads in place of the audio. */
  String toPromptText() {
    if (text == null) {
      return "[a voice message that could not be transcribed]";
    }
    return text.isEmpty() ? "[a silent voice message]" : "[voice message] " + text;
  }

  Transcript toView() {
    return new AutoValue_TranscriptRecord_View(
        attachment, text, error, AttemptRecord.toViews(attempts));
  }
}
