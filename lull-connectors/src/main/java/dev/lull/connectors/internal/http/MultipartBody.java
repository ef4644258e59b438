package dev.lull.connectors.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.vertx.core.buffer.Buffer;
import java.util.UUID;

/** Builds one {@code multipart/form-data} body. Not thread-safe. */
public final class MultipartBody {
  /** Unpredictable, so that no content can contain it. */
  private final String boundary = UUID.randomUUID().toString();

  private final Buffer body = Buffer.buffer();

  public void addField(String name, String value) {
    addPart("name=" + quoteName(name), value.getBytes(UTF_8));
  }

  public void addFile(String name, String fileName, String mimeType, byte[] content) {
    String type = HttpRequestSpec.requireHeaderValue("Content-Type", mimeType);
    addPart(
        "name="
            + quoteName(name)
            + "; filename="
            + quoteName(fileName)
            + "\r\nContent-Type: "
            + type,
        content);
  }

  /** Ends the body, and sets it on {@code request}. */
  public HttpRequestSpec writeTo(HttpRequestSpec request) {
    request.body = body.appendString("--" + boundary + "--\r\n");
    return request.setHeader("Content-Type", "multipart/form-data; boundary=" + boundary);
  }

  private void addPart(String headers, byte[] content) {
    body.appendString("--" + boundary + "\r\nContent-Disposition: form-data; ")
        .appendString(headers + "\r\n\r\n")
        .appendBytes(content)
        .appendString("\r\n");
  }

  /** Escapes the same characters as a browser. */
  private static String quoteName(String name) {
    return '"' + name.replace("\"", "%22").replace("\r", "%0D").replace("\n", "%0A") + '"';
  }
}
