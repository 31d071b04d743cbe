package dev.raylake.tests;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;

/** A small HTTP server on loopback. */
abstract class HttpStub implements AutoCloseable {
  private final HttpServer server;

  HttpStub() {
    try {
      server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            handle(exchange, exchange.getRequestBody().readAllBytes());
          }
        });
    server.start();
  }

  abstract void handle(HttpExchange exchange, byte[] body) throws IOException;

  String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  /** Sends bytes as they are, and anything else as JSON. */
  static void reply(HttpExchange exchange, int status, Object body) throws IOException {
    byte[] bytes = body instanceof byte[] raw ? raw : Oracle.JSON.writeValueAsBytes(body);
    exchange.getResponseHeaders().set("Content-Type", "application/json");
    exchange.sendResponseHeaders(status, bytes.length == 0 ? -1 : bytes.length);
    exchange.getResponseBody().write(bytes);
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
