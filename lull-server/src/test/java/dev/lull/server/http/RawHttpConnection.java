package dev.lull.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lull.server.auth.Role;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.Socket;

/**
 * A raw socket, for tests that send partial requests, disconnect or read responses incrementally.
 */
final class RawHttpConnection implements AutoCloseable {
  private final Socket socket;
  private final BufferedReader reader;

  /** Sends the request line and headers, with the client role's token. */
  RawHttpConnection(TestNode node, String methodAndPath, String... headers) throws IOException {
    socket = new Socket("127.0.0.1", node.port);
    socket.setSoTimeout((int) TestNode.TIMEOUT.toMillis());
    reader = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
    StringBuilder head = new StringBuilder(methodAndPath + " HTTP/1.1\r\nHost: lull\r\n");
    for (String header : headers) {
      head.append(header).append("\r\n");
    }
    write(head + "Authorization: Bearer " + TestNode.getSecret(Role.CLIENT) + "\r\n\r\n");
  }

  void write(String text) throws IOException {
    socket.getOutputStream().write(text.getBytes(UTF_8));
  }

  int readStatus() throws IOException {
    return Integer.parseInt(readLineAfterPrefix("HTTP/").split(" ")[1]);
  }

  /**
   * Returns the rest of the next line that starts with {@code prefix}, or null at the end of the
   * body.
   */
  String readLineAfterPrefix(String prefix) throws IOException {
    for (String line = reader.readLine();
        line != null && !line.equals("0");
        line = reader.readLine()) {
      if (line.startsWith(prefix)) {
        return line.substring(prefix.length());
      }
    }
    return null;
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
