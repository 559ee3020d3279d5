package dev.sheaf.iceberg.folder;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.exceptions.NotAuthorizedException;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.rest.CatalogHandlers;
import org.apache.iceberg.rest.RESTCatalogProperties;
import org.apache.iceberg.rest.RESTSerializers;
import org.apache.iceberg.rest.RESTUtil;
import org.apache.iceberg.rest.requests.CommitTransactionRequest;
import org.apache.iceberg.rest.requests.CreateNamespaceRequest;
import org.apache.iceberg.rest.requests.CreateTableRequest;
import org.apache.iceberg.rest.requests.RenameTableRequest;
import org.apache.iceberg.rest.requests.UpdateTableRequest;
import org.apache.iceberg.rest.responses.ConfigResponse;
import org.apache.iceberg.rest.responses.ErrorResponse;
import org.apache.iceberg.rest.responses.OAuthTokenResponse;

/** Iceberg's REST catalog on loopback, over the library's own handlers. */
final class RestServer implements AutoCloseable {
    static final String TOKEN = "open-sesame";
    static final String CLIENT_SECRET = "hush-hush";

    private static final ObjectMapper JSON = new ObjectMapper()
            .setVisibility(PropertyAccessor.FIELD, JsonAutoDetect.Visibility.ANY)
            .configure(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES, false)
            .setPropertyNamingStrategy(PropertyNamingStrategies.KEBAB_CASE);

    static {
        RESTSerializers.registerAll(JSON);
    }

    final JdbcCatalog catalog;

    /** Each as its method, its path and its authorization. */
    final List<String> requests = new CopyOnWriteArrayList<>();

    /** It runs once, after the next commit has arrived. */
    volatile Runnable beforeCommit = () -> {};

    volatile Runnable afterCommit = () -> {};
    volatile String redirect;
    volatile Map<String, String> overrides = Map.of();

    private final HttpServer server;

    RestServer(JdbcCatalog catalog) throws IOException {
        this.catalog = catalog;
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/v1/", this::serve);
        server.start();
    }

    String address() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    private void serve(HttpExchange exchange) throws IOException {
        String authorization = exchange.getRequestHeaders().getFirst("Authorization");
        String path = exchange.getRequestURI().getRawPath();
        requests.add(exchange.getRequestMethod() + " " + path + " " + authorization);
        int status;
        Object answer = null;
        try {
            if (redirect != null) {
                exchange.getResponseHeaders().add("Location", redirect + path);
                status = 307;
            } else if (!("Bearer " + TOKEN).equals(authorization) && !path.endsWith("/tokens")) {
                throw new NotAuthorizedException("Nobody knows %s", authorization);
            } else {
                answer = route(exchange, path.substring("/v1/".length()).split("/", -1));
                status = answer == null ? 204 : 200;
            }
        } catch (RuntimeException e) {
            status = switch (e) {
                case NotAuthorizedException _ -> 401;
                case NoSuchTableException _, NoSuchNamespaceException _ -> 404;
                case CommitFailedException _, AlreadyExistsException _ -> 409;
                default -> 500;
            };
            answer = ErrorResponse.builder()
                    .responseCode(status)
                    .withType(e.getClass().getSimpleName())
                    .withMessage(e.getMessage())
                    .build();
        }
        try (exchange) {
            boolean hasBody = answer != null && !exchange.getRequestMethod().equals("HEAD");
            byte[] body = JSON.writeValueAsBytes(answer);
            // Otherwise the body waits for the acknowledgement of the header.
            exchange.getResponseHeaders().add("Connection", "close");
            exchange.sendResponseHeaders(status, hasBody ? body.length : -1);
            if (hasBody) {
                exchange.getResponseBody().write(body);
            }
        }
    }

    private Object route(HttpExchange exchange, String[] path) throws IOException {
        byte[] body = exchange.getRequestBody().readAllBytes();
        boolean isNamed = path[0].equals("namespaces") && path.length > 1;
        Namespace namespace = isNamed ? namespace(path[1]) : null;
        TableIdentifier table = path.length > 3 ? TableIdentifier.of(namespace, RESTUtil.decodeString(path[3])) : null;
        String query = Objects.requireNonNullElse(exchange.getRequestURI().getRawQuery(), "");
        String what = isNamed ? List.of("namespace", "tables", "table").get(path.length - 2) : String.join("/", path);
        return switch (exchange.getRequestMethod() + " " + what) {
            case "GET config" ->
                ConfigResponse.builder().withOverrides(new HashMap<>(overrides)).build();
            case "POST oauth/tokens" -> {
                if (!new String(body, StandardCharsets.UTF_8).contains("client_secret=" + CLIENT_SECRET)) {
                    throw new NotAuthorizedException("Nobody knows %s", new String(body, StandardCharsets.UTF_8));
                }
                yield OAuthTokenResponse.builder()
                        .withToken(TOKEN)
                        .withTokenType("bearer")
                        .build();
            }
            case "GET namespaces" ->
                CatalogHandlers.listNamespaces(
                        catalog,
                        query.contains("parent=")
                                ? namespace(query.replaceAll(".*parent=([^&]*).*", "$1"))
                                : Namespace.empty());
            case "POST namespaces" ->
                CatalogHandlers.createNamespace(catalog, JSON.readValue(body, CreateNamespaceRequest.class));
            case "GET namespace" -> CatalogHandlers.loadNamespace(catalog, namespace);
            case "DELETE namespace" -> {
                CatalogHandlers.dropNamespace(catalog, namespace);
                yield null;
            }
            case "GET tables" -> CatalogHandlers.listTables(catalog, namespace);
            case "POST tables" ->
                CatalogHandlers.stageTableCreate(catalog, namespace, JSON.readValue(body, CreateTableRequest.class));
            case "GET table" -> CatalogHandlers.loadTable(catalog, table, RESTCatalogProperties.SnapshotMode.ALL);
            case "POST table" -> commit(table, JSON.readValue(body, UpdateTableRequest.class));
            case "DELETE table" -> {
                CatalogHandlers.dropTable(catalog, table);
                yield null;
            }
            case "POST tables/rename" -> {
                CatalogHandlers.renameTable(catalog, JSON.readValue(body, RenameTableRequest.class));
                yield null;
            }
            case "POST transactions/commit" -> {
                JSON.readValue(body, CommitTransactionRequest.class)
                        .tableChanges()
                        .forEach(change -> commit(change.identifier(), change));
                yield null;
            }
            default -> throw new UnsupportedOperationException(what);
        };
    }

    private static Namespace namespace(String encoded) {
        return Namespace.of(RESTUtil.decodeString(encoded).split("\u001f", -1));
    }

    private Object commit(TableIdentifier table, UpdateTableRequest request) {
        Runnable before = beforeCommit;
        Runnable after = afterCommit;
        beforeCommit = afterCommit = () -> {};
        before.run();
        Object answer = CatalogHandlers.updateTable(catalog, table, request);
        after.run();
        return answer;
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
