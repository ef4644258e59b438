package dev.lull.internal.storage;

import com.google.auto.value.AutoValue;

/** The stored identity of one of a node's batch writers. */
@AutoValue
public abstract class WriterId {

  public static WriterId of(String nodeId, long index) {
    return new AutoValue_WriterId(nodeId, index);
  }

  public abstract String getNodeId();

  public abstract long getIndex();

  /** True for two writers of one node, since a node partitions the keys among its writers. */
  public boolean sharesNoKeyWith(WriterId other) {
    return getNodeId().equals(other.getNodeId()) && getIndex() != other.getIndex();
  }
}
