package dev.lull.server.config;

import dev.lull.FlowScope;
import dev.lull.server.auth.ApiToken;
import dev.lull.server.auth.Role;
import dev.lull.server.config.yaml.YamlSection;
import dev.lull.server.config.yaml.YamlValue;
import java.util.ArrayList;
import java.util.List;

/** Reads one entry of {@code tokens}. */
final class TokenReader {
  private static final List<String> SCOPE_KEYS = List.of("bots", "steps", "workflows");

  private final YamlSection root;

  TokenReader(YamlSection root) {
    this.root = root;
  }

  ApiToken readToken(String name, YamlSection section) {
    YamlValue secret = section.getRequired("secret");
    Role role = readRole(section);
    FlowScope scope = readScope(section);
    if (role == Role.METRICS && scope.isRestricted()) {
      throw section
          .getRequired("role")
          .newError(
              "metrics cover the whole node, so this role cannot have bots, steps or workflows");
    }
    return secret
        .withErrorLocation(() -> ApiToken.of(name, secret.asNonBlankString(), role))
        .withScope(scope);
  }

  static Role readRole(YamlSection token) {
    return token.getRequired("role").asChoice(Role.values());
  }

  /** A key without a value restricts too, so that removing its last item never widens access. */
  static boolean hasScope(YamlSection token) {
    return SCOPE_KEYS.stream().anyMatch(token::hasKey);
  }

  private FlowScope readScope(YamlSection token) {
    FlowScope scope =
        FlowScope.of(
            readNames(token, "bot"), readNames(token, "step"), readNames(token, "workflow"));
    return hasScope(token) ? scope : FlowScope.unrestricted();
  }

  private List<String> readNames(YamlSection token, String kind) {
    String key = kind + "s";
    List<String> names = new ArrayList<>();
    for (YamlValue item : token.getOptional(key).map(YamlValue::asList).orElse(List.of())) {
      item.resolveReference(kind, root.getEntries(key));
      names.add(item.asNonBlankString());
    }
    return names;
  }
}
