package dev.lull.server.auth;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lull.FlowScope;
import dev.lull.LullException;
import dev.lull.connectors.internal.http.Hmac;
import java.security.MessageDigest;

/** A named secret with a role and a scope. The secret can be compared but has no getter. */
public final class ApiToken {
  private final String name;
  private final byte[] secret;
  private final Role role;
  private final FlowScope scope;
  private final Revocation revocation = new Revocation();

  private ApiToken(String name, byte[] secret, Role role, FlowScope scope) {
    this.name = name;
    this.secret = secret;
    this.role = role;
    this.scope = scope;
  }

  /**
   * Creates a token with an unrestricted scope.
   *
   * @throws LullException if {@code secret} is not valid in an {@code Authorization} header
   */
  public static ApiToken of(String name, String secret, Role role) {
    if (secret.isEmpty() || secret.chars().anyMatch(c -> c <= ' ' || c > '~')) {
      throw LullException.invalid(
          "the secret of token " + name + " must be printable ASCII, without spaces");
    }
    return new ApiToken(name, secret.getBytes(UTF_8), role, FlowScope.unrestricted());
  }

  /** Returns a copy that reaches only the flows in {@code newScope}. */
  public ApiToken withScope(FlowScope newScope) {
    return new ApiToken(name, secret, role, newScope);
  }

  public String getName() {
    return name;
  }

  public Role getRole() {
    return role;
  }

  public FlowScope getScope() {
    return scope;
  }

  public Revocation getRevocation() {
    return revocation;
  }

  /** Returns the hexadecimal HMAC of {@code message}, keyed with the secret. */
  public String signMessage(String message) {
    return new Hmac(secret).signToHex("", message.getBytes(UTF_8));
  }

  /** Compares in a time that depends only on the length of {@code candidate}. */
  boolean hasSecret(byte[] candidate) {
    return MessageDigest.isEqual(candidate, secret);
  }

  boolean hasSameSecret(ApiToken other) {
    return hasSecret(other.secret);
  }

  @Override
  public String toString() {
    return name + " (" + role + ")";
  }
}
