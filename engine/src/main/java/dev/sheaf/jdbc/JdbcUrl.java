package dev.sheaf.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * {@code jdbc:sheaf:}, {@code jdbc:sheaf:mem:NAME} or {@code jdbc:sheaf:PATH}, each of which may end in
 * {@code ?name=value&name=value}. A private database has neither a name nor a folder.
 */
record JdbcUrl(@Nullable String name, @Nullable Path folder, Map<String, String> parameters) {
    static final String PREFIX = "jdbc:sheaf:";
    static final JdbcUrl PRIVATE = new JdbcUrl(null, null, Map.of());

    /** Another driver's spellings, such as {@code :memory:}, {@code //host} and {@code ~/db}, must not become folders. */
    private static final String PATH = "(?!//|~|:|\\w{2,}:|\\w+=)([^?;]+)";

    private static final Pattern SYNTAX = Pattern.compile(PREFIX + "(?:mem:([^?;=]+)|" + PATH + ")?(?:\\?(.*))?");

    static JdbcUrl parse(String text) throws SQLException {
        Matcher parts = SYNTAX.matcher(text);
        if (!parts.matches()) {
            throw malformed("it must be " + PREFIX + " or " + PREFIX + "mem:NAME for a database in memory, or " + PREFIX
                    + "PATH for a local folder, with any settings after it as ?name=value&name=value");
        }
        var parameters = new HashMap<String, String>();
        String query = parts.group(3);
        for (String parameter : query == null || query.isEmpty() ? new String[0] : query.split("&", -1)) {
            String[] sides = parameter.split("=", 2);
            if (sides.length != 2) {
                throw malformed("the parameter \"" + parameter + "\" has no value");
            }
            parameters.put(sides[0].toLowerCase(Locale.ROOT), decode(sides[1]));
        }
        return new JdbcUrl(parts.group(1), folder(parts.group(2)), Map.copyOf(parameters));
    }

    private static @Nullable Path folder(@Nullable String path) throws SQLException {
        try {
            return path == null ? null : Path.of(path);
        } catch (InvalidPathException e) {
            throw malformed("its path is not valid: " + e.getReason());
        }
    }

    private static String decode(String value) throws SQLException {
        try {
            return URLDecoder.decode(value, UTF_8);
        } catch (IllegalArgumentException _) {
            throw malformed("a % in a value must be written as %25");
        }
    }

    /** The message leaves the URL out, because it may hold a password. */
    private static SQLException malformed(String reason) {
        return new SQLNonTransientConnectionException("Cannot open the URL: " + reason, "08001");
    }

    /** The properties of a connection to this URL, whose own parameters win. */
    Properties over(@Nullable Properties given) {
        var merged = new Properties();
        if (given != null) {
            given.stringPropertyNames().forEach(key -> merged.put(key, given.getProperty(key)));
            // Pools also put numbers and booleans there, which the string methods pass over.
            given.forEach((key, value) -> merged.put(key.toString(), value.toString()));
        }
        merged.keySet().removeIf(key -> parameters.containsKey(key.toString().toLowerCase(Locale.ROOT)));
        merged.putAll(parameters);
        return merged;
    }

    /** Without the parameters. */
    @Override
    public String toString() {
        return PREFIX + (name == null ? Objects.toString(folder, "") : "mem:" + name);
    }
}
