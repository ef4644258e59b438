package dev.lull.server.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.server.auth.ApiToken;
import dev.lull.server.auth.Role;
import dev.lull.server.auth.TokenRegistry;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class SessionCookiesTest {
  private static final Instant START = Instant.parse("2022-07-01T10:00:00Z");
  private static final ApiToken TOKEN = ApiToken.of("reviewer", "first-secret", Role.REVIEWER);

  private final String session = createCookiesAfter(Duration.ZERO, TOKEN).createSession(TOKEN);

  @Test
  void expiresSessionAfterLifetime() {
    assertThat(
            createCookiesAfter(SessionCookies.LIFETIME.minusSeconds(1), TOKEN).findToken(session))
        .contains(TOKEN);
    assertThat(createCookiesAfter(SessionCookies.LIFETIME, TOKEN).findToken(session)).isEmpty();
  }

  @Test
  void rejectsSessionAfterSecretChanges() {
    ApiToken changed = ApiToken.of("reviewer", "second-secret", Role.REVIEWER);
    assertThat(createCookiesAfter(Duration.ZERO, changed).findToken(session)).isEmpty();
  }

  @Property(seed = "1", tries = 500)
  void rejectsSessionWithAnyCharacterChanged(
      @ForAll @IntRange(max = 107) int index,
      @ForAll @IntRange(min = '.', max = 'g') int character) {
    StringBuilder changed = new StringBuilder(session);
    changed.setCharAt(index, (char) character);
    assertThat(createCookiesAfter(Duration.ZERO, TOKEN).findToken(changed.toString()).isPresent())
        .isEqualTo(session.contentEquals(changed));
  }

  private static SessionCookies createCookiesAfter(Duration elapsed, ApiToken token) {
    return new SessionCookies(
        TokenRegistry.of(List.of(token)), Clock.fixed(START.plus(elapsed), ZoneOffset.UTC));
  }
}
