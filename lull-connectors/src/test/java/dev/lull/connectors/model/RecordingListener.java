package dev.lull.connectors.model;

import dev.lull.spi.StreamListener;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** Records what a provider streams. */
final class RecordingListener implements StreamListener {
  final List<String> fragments = Collections.synchronizedList(new ArrayList<>());
  final AtomicInteger activityCount = new AtomicInteger();

  @Override
  public void onActivity() {
    activityCount.incrementAndGet();
  }

  @Override
  public void onText(String fragment) {
    fragments.add(fragment);
  }

  String getText() {
    return String.join("", List.copyOf(fragments));
  }
}
