package dev.raylake.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import dev.raylake.catalog.UnityCatalog;
import java.io.IOException;
import java.util.Base64;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Unity Catalog's table and credential routes, as its OpenAPI file describes them. */
final class UnityStub extends HttpStub {
  static final String TOKEN = "the-catalogs-own-token";

  final Map<String, ObjectNode> tables = new ConcurrentHashMap<>();
  final AtomicInteger vended = new AtomicInteger();
  final AtomicInteger outages = new AtomicInteger();
  private final Supplier<Map<String, Object>> credentials;

  UnityStub(Supplier<Map<String, Object>> credentials) {
    this.credentials = credentials;
  }

  UnityCatalog catalog() {
    return UnityCatalog.of(Map.of("uri", url(), "token", TOKEN));
  }

  @Override
  void handle(HttpExchange exchange, byte[] body) throws IOException {
    String route = exchange.getRequestURI().getPath().replace("/api/2.1/unity-catalog/", "");
    String authorization = exchange.getRequestHeaders().getFirst("Authorization");
    if (outages.getAndDecrement() > 0) {
      reply(exchange, 503, Map.of());
    } else if (route.equals("/oidc/v1/token")
        && ("Basic " + Base64.getEncoder().encodeToString("app:app-secret".getBytes(UTF_8)))
            .equals(authorization)) {
      reply(exchange, 200, Map.of("access_token", TOKEN));
    } else if (!("Bearer " + TOKEN).equals(authorization)) {
      reply(
          exchange,
          401,
          Map.of("error_code", "UNAUTHENTICATED", "message", "Cannot accept " + authorization));
    } else if (route.startsWith("temporary-")) {
      vended.incrementAndGet();
      reply(exchange, 200, credentials.get());
    } else if (route.equals("tables")) {
      ObjectNode table =
          ((ObjectNode) Oracle.JSON.readTree(body)).put("table_id", UUID.randomUUID().toString());
      boolean isNew =
          tables.putIfAbsent(
                  Stream.of("catalog_name", "schema_name", "name")
                      .map(level -> table.get(level).asText())
                      .collect(joining(".")),
                  table)
              == null;
      reply(
          exchange,
          isNew ? 200 : 400,
          isNew ? table : Map.of("error_code", "TABLE_ALREADY_EXISTS"));
    } else {
      ObjectNode table = tables.get(route.replace("tables/", ""));
      reply(
          exchange,
          table == null ? 404 : 200,
          table == null ? Map.of("error_code", "TABLE_DOES_NOT_EXIST") : table);
    }
  }
}
