package dev.sheaf.iceberg.attach;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.exec.stop.Stopped;
import dev.sheaf.storage.AllowedPaths;
import dev.sheaf.storage.LocalPaths;
import java.io.Closeable;
import java.io.File;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.SessionCatalog.SessionContext;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.catalog.TableCommit;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.jdbc.JdbcClientPool;
import org.apache.iceberg.rest.HTTPClient;
import org.apache.iceberg.rest.RESTSessionCatalog;
import org.apache.iceberg.rest.RESTUtil;
import org.apache.iceberg.rest.auth.AuthProperties;
import org.apache.iceberg.rest.auth.OAuth2Properties;
import org.jspecify.annotations.Nullable;

/**
 * The library's client of one catalog.
 *
 * @param together commits to several tables at once, if the catalog can
 * @param warehouse where new tables go, or null if the catalog decides
 */
record CatalogClient(
        AttachRequest request,
        Catalog tables,
        SupportsNamespaces namespaces,
        @Nullable Consumer<List<TableCommit>> together,
        @Nullable String warehouse,
        Closeable connection) {
    private static final String SQLITE = "jdbc:sqlite:";
    private static final Pattern SERVER = Pattern.compile("(?i)https?://[^/?#@]+(?=/|$)");
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(10);
    private static final Duration ANSWER_TIMEOUT = Duration.ofSeconds(60);

    static CatalogClient connect(AttachRequest request, AllowedPaths rights, FileIO io) {
        return call(
                request,
                () -> request.kind() == AttachRequest.Kind.JDBC
                        ? jdbc(request, rights, io)
                        : rest(request, rights, io));
    }

    private static CatalogClient jdbc(AttachRequest request, AllowedPaths rights, FileIO io) {
        String url = allowedUrl(request, rights);
        var login = new HashMap<String, String>();
        copy(request, "user", JdbcCatalog.PROPERTY_PREFIX + "user", login);
        copy(request, "password", JdbcCatalog.PROPERTY_PREFIX + "password", login);
        String warehouse = request.option("warehouse");
        var catalog = new JdbcCatalog(_ -> io, _ -> new JdbcClientPool(url, login), !request.isReadOnly());
        // It logs its URL, and insists on a warehouse, but needs neither.
        catalog.initialize(
                Objects.requireNonNullElse(request.option("catalog_name"), request.name()),
                Map.of(CatalogProperties.URI, "jdbc:", CatalogProperties.WAREHOUSE_LOCATION, "none"));
        if (warehouse != null && !warehouse.contains(":/")) {
            warehouse = request.allowedPath(warehouse, rights);
        }
        return new CatalogClient(request, catalog, catalog, null, warehouse, catalog);
    }

    /** The options of a JDBC URL can name any file or host, so a confined session gets only a plain SQLite file. */
    private static String allowedUrl(AttachRequest request, AllowedPaths rights) {
        String url = request.location();
        if (!url.matches(SQLITE + "[^:?]+")) {
            requireAllowed(request, rights, AllowedPaths.ANYWHERE);
            return url;
        }
        String file = request.allowedPath(url.substring(SQLITE.length()), rights);
        for (String companion : List.of("-journal", "-wal", "-shm")) {
            var _ = request.allowedPath(file + companion, rights);
        }
        if (request.isReadOnly() && !LocalPaths.exists(file)) {
            throw request.failure(ErrorKind.FILE, file + " does not exist, and READ_ONLY creates nothing");
        }
        return SQLITE + new File(file).toURI();
    }

    private static void requireAllowed(AttachRequest request, AllowedPaths rights, AllowedPaths needed) {
        if (!rights.covers(needed)) {
            throw request.failure(ErrorKind.FILE, "its address is outside allowed_paths");
        }
    }

    private static CatalogClient rest(AttachRequest request, AllowedPaths rights, FileIO io) {
        var catalog = new RESTSessionCatalog(config -> httpClient(request, rights, config), (_, _) -> io);
        catalog.initialize(request.name(), restProperties(request));
        SessionContext context = SessionContext.createEmpty();
        Catalog tables = catalog.asCatalog(context);
        return new CatalogClient(
                request,
                tables,
                (SupportsNamespaces) tables,
                commits -> catalog.commitTransaction(context, commits),
                null,
                catalog);
    }

    /** The library asks again with what the server has added to {@code config}, which may name other addresses. */
    private static HTTPClient httpClient(AttachRequest request, AllowedPaths rights, Map<String, String> config) {
        for (String property : List.of(CatalogProperties.URI, OAuth2Properties.OAUTH2_SERVER_URI)) {
            Matcher server = SERVER.matcher(config.getOrDefault(property, config.get(CatalogProperties.URI)));
            if (!server.lookingAt()) {
                throw request.invalid("an address must start with http:// or https://, and cannot have a user name");
            }
            // The whole server, since it may redirect to any of its paths.
            requireAllowed(request, rights, AllowedPaths.of(List.of(server.group())));
        }
        return HTTPClient.builder(Map.of(
                        "rest.client.connection-timeout-ms", String.valueOf(CONNECT_TIMEOUT.toMillis()),
                        "rest.client.socket-timeout-ms", String.valueOf(ANSWER_TIMEOUT.toMillis()),
                        "rest.client.max-retries", "2"))
                .uri(config.get(CatalogProperties.URI))
                .withHeaders(RESTUtil.configHeaders(config))
                // The client has no option against redirects to another server, but follows none with a cookie.
                .withHeader("Cookie", "client=sheaf")
                .build();
    }

    private static Map<String, String> restProperties(AttachRequest request) {
        var properties = new HashMap<String, String>();
        String endpoint = request.option("endpoint");
        properties.put(CatalogProperties.URI, endpoint == null ? request.location() : endpoint);
        if (endpoint != null && !request.location().isEmpty()) {
            properties.put(CatalogProperties.WAREHOUSE_LOCATION, request.location());
        }
        copy(request, "warehouse", CatalogProperties.WAREHOUSE_LOCATION, properties);
        copy(request, "token", OAuth2Properties.TOKEN, properties);
        copy(request, "oauth2_server_uri", OAuth2Properties.OAUTH2_SERVER_URI, properties);
        copy(request, "oauth2_scope", OAuth2Properties.SCOPE, properties);
        String id = request.option("client_id");
        String secret = request.option("client_secret");
        if ((id == null) != (secret == null)) {
            throw request.invalid("CLIENT_ID and CLIENT_SECRET go together");
        }
        if (secret != null) {
            properties.put(OAuth2Properties.CREDENTIAL, id + ":" + secret);
        }
        if (secret != null || request.option("token") != null) {
            properties.put(AuthProperties.AUTH_TYPE, AuthProperties.AUTH_TYPE_OAUTH2);
            properties.put(OAuth2Properties.TOKEN_REFRESH_ENABLED, String.valueOf(secret != null));
        }

        return properties;
    }

    private static void copy(AttachRequest request, String option, String property, Map<String, String> properties) {
        Optional.ofNullable(request.option(option)).ifPresent(value -> properties.put(property, value));
    }

    /** Every use of the library goes through here, which words its failures, without any secret. */
    <T extends @Nullable Object> T call(Callable<T> work) {
        return call(request, work);
    }

    private static <T extends @Nullable Object> T call(AttachRequest request, Callable<T> work) {
        Checkpoint.pass();
        try {
            return work.call();
        } catch (Stopped e) {
            throw e;
        } catch (Exception e) {
            var reasons = new LinkedHashSet<String>();
            for (Throwable cause = e; cause != null; cause = cause.getCause()) {
                if (cause instanceof SheafException known) {
                    throw known;
                }
                reasons.add(Objects.requireNonNullElse(
                        cause.getMessage(), cause.getClass().getSimpleName()));
            }
            throw request.failure(ErrorKind.FILE, String.join(": ", reasons));
        }
    }

    /** Null if there is no such table. */
    @Nullable
    TableOperations load(TableIdentifier table) {
        return call(() -> {
            try {
                // For a name such as t.files, the library would make up a table about t.
                return tables.loadTable(table) instanceof BaseTable found ? found.operations() : null;
            } catch (NoSuchTableException | NoSuchNamespaceException missing) {
                return null;
            }
        });
    }
}
