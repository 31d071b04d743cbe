package dev.raylake.bench.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Makes an HTTP server on loopback as slow as an object store: each request waits 40 ms, and a
 * connection carries 40 MB a second. It counts the requests.
 */
final class SlowProxy implements AutoCloseable {
  private static final Duration DELAY = Duration.ofMillis(40);
  private static final long NANOS_PER_BYTE = 25;

  /** How much of an overslept pause a connection may make up for. */
  private static final long SLACK_NANOS = 2_000_000;

  private static final Pattern CONTENT_LENGTH = Pattern.compile("(?i)\\ncontent-length: *(\\d+)");

  private final ServerSocket listener = new ServerSocket(0, 1024, InetAddress.getLoopbackAddress());
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final Set<Socket> clients = ConcurrentHashMap.newKeySet();
  private final Map<String, Double> counts = new ConcurrentHashMap<>();

  SlowProxy(int serverPort) throws IOException {
    threads.execute(
        () -> {
          try {
            while (true) {
              Socket client = listener.accept();
              clients.add(client);
              threads.execute(() -> passRequests(client, serverPort));
            }
          } catch (IOException closed) {
            threads.shutdown();
          }
        });
  }

  int port() {
    return listener.getLocalPort();
  }

  /** Returns the requests since the last call: all of them, and those of each kind. */
  Map<String, Double> takeCounts() {
    Map<String, Double> taken = Map.copyOf(counts);
    counts.clear();
    return taken;
  }

  private void passRequests(Socket client, int serverPort) {
    try (client;
        Socket server = new Socket(InetAddress.getLoopbackAddress(), serverPort)) {
      client.setTcpNoDelay(true);
      server.setTcpNoDelay(true);
      threads.execute(() -> passAnswers(server, client));
      InputStream in = new BufferedInputStream(client.getInputStream());
      for (String head = readHead(in); !head.isEmpty(); head = readHead(in)) {
        counts.merge("requests", 1.0, Double::sum);
        counts.merge(
            head.matches("(?s)GET \\S*[?&]list-type=.*") ? "LIST" : head.split(" ", 2)[0],
            1.0,
            Double::sum);
        // A client that waits for leave to send its body makes two round trips.
        int trips = head.matches("(?is).*\\nexpect: *100-continue.*") ? 2 : 1;
        pauseUntil(System.nanoTime() + trips * DELAY.toNanos());
        server.getOutputStream().write(head.getBytes(ISO_8859_1));
        Matcher length = CONTENT_LENGTH.matcher(head);
        copySlowly(
            in, server.getOutputStream(), length.find() ? Long.parseLong(length.group(1)) : 0);
      }
    } catch (IOException closed) {
      // One side has ended the connection.
    } finally {
      clients.remove(client);
    }
  }

  private static void passAnswers(Socket server, Socket client) {
    try (client) {
      copySlowly(server.getInputStream(), client.getOutputStream(), Long.MAX_VALUE);
    } catch (IOException closed) {
      // One side has ended the connection.
    }
  }

  private static String readHead(InputStream in) throws IOException {
    StringBuilder head = new StringBuilder();
    while (head.indexOf("\r\n\r\n", head.length() - 4) < 0) {
      int next = in.read();
      if (next < 0) {
        return "";
      }
      head.append((char) next);
    }
    return head.toString();
  }

  private static void copySlowly(InputStream in, OutputStream out, long bytes) throws IOException {
    byte[] buffer = new byte[(int) Math.min(bytes, 128 << 10)];
    long due = System.nanoTime();
    for (long left = bytes; left > 0; ) {
      int count = in.read(buffer, 0, (int) Math.min(left, buffer.length));
      if (count < 0) {
        return;
      }
      due = Math.max(due, System.nanoTime() - SLACK_NANOS) + count * NANOS_PER_BYTE;
      pauseUntil(due);
      out.write(buffer, 0, count);
      left -= count;
    }
  }

  private static void pauseUntil(long nanoTime) {
    for (long left = nanoTime - System.nanoTime(); left > 0; left = nanoTime - System.nanoTime()) {
      LockSupport.parkNanos(left);
    }
  }

  @Override
  public void close() throws IOException {
    listener.close();
    for (Socket client : clients) {
      client.close();
    }
  }
}
