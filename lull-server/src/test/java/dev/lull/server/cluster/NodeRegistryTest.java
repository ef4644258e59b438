package dev.lull.server.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.Lull;
import dev.lull.TestLull;
import java.time.Clock;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class NodeRegistryTest {
  private final TestLull test = Lull.builder().startForTest();

  @AfterEach
  void closeLull() {
    test.close();
  }

  @Test
  void assignsEqualHashesOnlyToEqualConfigurations() {
    publishNode(test, "a", "first");
    publishNode(test, "b", "first");
    publishNode(test, "c", "second");

    List<String> hashes = listHashes(test);
    assertThat(hashes.get(0)).isEqualTo(hashes.get(1)).isNotEqualTo(hashes.get(2));
  }

  @Test
  void keysHashWithSecretOfDatabase() {
    try (TestLull other = Lull.builder().startForTest()) {
      publishNode(test, "a", "first");
      publishNode(other, "a", "first");

      assertThat(listHashes(test)).doesNotContainAnyElementsOf(listHashes(other));
    }
  }

  @Test
  void omitsStoppedAndExpiredNodes() {
    publishNode(test, "crashed", "first");
    test.advance(NodeRegistry.NODE_TIMEOUT.minusSeconds(1));
    publishNode(test, "live", "first");
    publishNode(test, "stopped", "first");
    createRegistry(test).removeNode("stopped").join();
    test.advance(Duration.ofSeconds(1));

    assertThat(createRegistry(test).listNodes().join())
        .map(NodeStatus::getName)
        .containsExactly("live");
  }

  private static void publishNode(TestLull node, String name, String fingerprint) {
    createRegistry(node).publishNode(name, name, () -> fingerprint).join();
  }

  private static List<String> listHashes(TestLull node) {
    return createRegistry(node).listNodes().join().stream()
        .map(NodeStatus::getConfigHash)
        .collect(Collectors.toList());
  }

  private static NodeRegistry createRegistry(TestLull node) {
    return new NodeRegistry(node.lull(), Clock.fixed(node.now(), ZoneOffset.UTC));
  }
}
