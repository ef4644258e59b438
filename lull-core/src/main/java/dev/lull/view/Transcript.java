package dev.lull.view;

import java.util.List;
import javax.annotation.Nullable;

/** The result of transcribing one audio attachment of a message. */
public interface Transcript {
  /** Returns the index of the attachment in its message, from 0. */
  int attachment();

  /** Returns the text, which is empty for silence, or null if the transcription failed. */
  @Nullable
  String text();

  /** Returns why the transcription failed, or null. */
  @Nullable
  String error();

  /** Returns the model calls, oldest first. */
  List<Attempt> attempts();
}
