package dev.sheaf.jdbc;

import static java.util.stream.Collectors.joining;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A result set of metadata. It becomes a query over VALUES, so the engine does the typing, matching and sorting. */
final class Listing {
    private static final Map<Character, String> MARKED_TYPES = Map.of('#', "INTEGER", '?', "BOOLEAN");

    private final List<String> names = new ArrayList<>();
    private final List<String> casts = new ArrayList<>();
    private final List<@Nullable Object[]> rows = new ArrayList<>();
    private String filter = "";
    private String order = "";

    /** {@code columns} are names apart by spaces: {@code #NAME} is an INTEGER, {@code ?NAME} a BOOLEAN, any other text. */
    Listing(String columns) {
        for (String column : columns.split("\\s+", -1)) {
            String marked = MARKED_TYPES.get(column.charAt(0));
            String name = marked == null ? column : column.substring(1);
            names.add(name);
            casts.add("CAST(%1$s AS %2$s) AS %1$s".formatted(name(name), marked == null ? "VARCHAR" : marked));
        }
    }

    /** An identifier as SQL quotes it. */
    static String name(String identifier) {
        return '"' + identifier.replace("\"", "\"\"") + '"';
    }

    private static String string(String text) {
        return "'" + text.replace("'", "''") + "'";
    }

    /** Adds a row with these leading values, and NULL in its other columns. */
    Listing add(@Nullable Object... values) {
        rows.add(Arrays.copyOf(values, names.size()));
        return this;
    }

    /** Sets a column of the last row. */
    Listing set(String column, @Nullable Object value) {
        rows.getLast()[names.indexOf(column)] = value;
        return this;
    }

    /** Keeps the rows that match one of JDBC's search patterns, of which null matches all. */
    Listing like(String column, @Nullable String pattern) {
        filter = pattern == null ? "" : " WHERE " + column + " ILIKE " + string(pattern) + " ESCAPE '\\'";
        return this;
    }

    Listing orderBy(String columns) {
        order = " ORDER BY " + columns;
        return this;
    }

    ResultSet query(Connection connection) throws SQLException {
        // VALUES needs a row even when the listing has none.
        String values = rows.isEmpty()
                ? tuple(new Object[names.size()])
                : rows.stream().map(Listing::tuple).collect(joining(", "));
        String sql = "SELECT * FROM (SELECT %s FROM (VALUES %s) AS v(%s)) AS listing%s%s LIMIT %s"
                .formatted(String.join(", ", casts), values, String.join(", ", names), filter, order, rows.size());
        Statement statement = connection.createStatement();
        statement.closeOnCompletion();
        return statement.executeQuery(sql);
    }

    private static String tuple(@Nullable Object[] row) {
        return Arrays.stream(row)
                .map(value -> value instanceof String text ? string(text) : String.valueOf(value))
                .collect(joining(", ", "(", ")"));
    }
}
