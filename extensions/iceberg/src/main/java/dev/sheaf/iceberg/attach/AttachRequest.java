package dev.sheaf.iceberg.attach;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.logical.statement.Statement;
import dev.sheaf.storage.AllowedPaths;
import dev.sheaf.storage.FileErrors;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An ATTACH whose options have been checked. It knows which of its parts are secret. */
public final class AttachRequest {
    private static final Pattern ADDRESS = Pattern.compile("(?i)https?://.*");
    private static final Pattern PASSWORD_IN_ADDRESS =
            Pattern.compile("(?i)(?:password|pwd|token|secret)=([^&;]+)|//[^/@:]*:([^/@]+)@");

    private static final List<String> SECRETS = List.of("token", "client_secret", "password");

    private final Statement.Attach statement;
    private final Kind kind;

    public enum Kind {
        FOLDER(),
        JDBC("warehouse", "format_version", "catalog_name", "user", "password"),
        REST(
                "warehouse",
                "format_version",
                "endpoint",
                "token",
                "client_id",
                "client_secret",
                "oauth2_server_uri",
                "oauth2_scope");

        @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
        private final List<String> options;

        Kind(String... options) {
            this.options = List.of(options);
        }
    }

    private AttachRequest(Statement.Attach statement) {
        this.statement = statement;
        if (statement.location().startsWith("jdbc:")) {
            kind = Kind.JDBC;
        } else {
            kind = option("endpoint") != null
                            || ADDRESS.matcher(statement.location()).matches()
                    ? Kind.REST
                    : Kind.FOLDER;
        }
    }

    public static AttachRequest of(Statement.Attach statement) {
        var request = new AttachRequest(statement);
        List<String> known = Stream.concat(Stream.of("type", "read_only"), request.kind.options.stream())
                .toList();
        if (!known.containsAll(statement.options().keySet())) {
            // What was taken for an option's name may be a secret that lacks its own.
            throw request.invalid("there is an unknown option. This kind of catalog takes " + String.join(", ", known));
        }
        String type = Objects.requireNonNullElse(request.option("type"), "iceberg");
        if (!type.equalsIgnoreCase("iceberg") && !(type.equalsIgnoreCase("sheaf") && request.kind == Kind.FOLDER)) {
            throw request.failure(ErrorKind.UNSUPPORTED, "the TYPE " + type + " is not supported");
        }
        var _ = request.isReadOnly();
        if (!Set.of("2", "3").contains(request.formatVersion())) {
            throw request.invalid("FORMAT_VERSION must be 2 or 3");
        }
        return request;
    }

    public Kind kind() {
        return kind;
    }

    String name() {
        return statement.name();
    }

    public String location() {
        return statement.location();
    }

    @Nullable
    String option(String name) {
        return statement.options().get(name);
    }

    /** That of new tables. */
    String formatVersion() {
        return statement.options().getOrDefault("format_version", "3");
    }

    public boolean isReadOnly() {
        return switch (statement.options().getOrDefault("read_only", "false").toLowerCase(Locale.ROOT)) {
            case "true", "on", "1" -> true;
            case "false", "off", "0" -> false;
            default -> throw invalid("READ_ONLY must be true or false");
        };
    }

    /** It is absolute. */
    public String allowedPath(String path, AllowedPaths rights) {
        if (path.isEmpty() || path.equals(":memory:") || path.contains("://")) {
            throw failure(
                    ErrorKind.UNSUPPORTED, "it must be a folder, a JDBC URL, or the HTTP address of a REST catalog");
        }
        try {
            return rights.requireLocal(path);
        } catch (IOException e) {
            throw failure(ErrorKind.FILE, FileErrors.reason(e));
        }
    }

    SheafException invalid(String reason) {
        return failure(ErrorKind.INVALID, reason);
    }

    /** Without a cause, whose message could have a secret. */
    SheafException failure(ErrorKind errorKind, String reason) {
        return new SheafException(errorKind, "Cannot use the catalog \"" + name() + "\": " + withoutSecrets(reason));
    }

    /** A server or a driver may repeat what it was given. */
    private String withoutSecrets(String text) {
        Stream<@Nullable String> inAddresses = Stream.of(
                        location(), statement.options().getOrDefault("endpoint", ""))
                .flatMap(address -> PASSWORD_IN_ADDRESS.matcher(address).results())
                .map(match -> match.group(1) == null ? match.group(2) : match.group(1));
        List<String> secrets = Stream.concat(SECRETS.stream().map(this::option), inAddresses)
                .filter(Objects::nonNull)
                .filter(secret -> !secret.isEmpty())
                .flatMap(secret -> Stream.of(secret, URLEncoder.encode(secret, StandardCharsets.UTF_8)))
                .toList();
        String clean = text;
        for (String secret : secrets) {
            clean = clean.replace(secret, "***");
        }
        return clean;
    }
}
