package dev.lull.server.auth;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TokenRegistryTest {
  private final ApiToken app = ApiToken.of("app", "secret-one", Role.CLIENT);
  private final ApiToken admin = ApiToken.of("admin", "secret-two", Role.OPERATOR);
  private final TokenRegistry tokens = TokenRegistry.of(List.of(app, admin));

  @Test
  void findsEachTokenByItsSecret() {
    assertThat(tokens.findBySecret("secret-one")).contains(app);
    assertThat(tokens.findBySecret("secret-two")).contains(admin);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "secret", "secret-one!", "SECRET-ONE", "app"})
  void findsNoTokenForUnknownSecret(String secret) {
    assertThat(tokens.findBySecret(secret)).isEmpty();
  }

  @Test
  void rejectsDuplicateSecretWithoutQuotingIt() {
    ApiToken duplicate = ApiToken.of("twin", "secret-one", Role.OPERATOR);

    assertThatThrownBy(() -> TokenRegistry.of(List.of(app, admin, duplicate)))
        .hasMessage("tokens app and twin have the same secret");
    assertThat(duplicate).hasToString("twin (operator)");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "two words", "line\n", "geheimnis-ä"})
  void rejectsSecretThatIsInvalidInHeader(String secret) {
    assertThatThrownBy(() -> ApiToken.of("app", secret, Role.CLIENT)).hasMessageContaining("app");
  }
}
