package dev.sheaf.database.catalog;

/** Quoting, for the few places that compose SQL from names and values. */
public final class SqlText {
    private SqlText() {}

    public static String name(String identifier) {
        return '"' + identifier.replace("\"", "\"\"") + '"';
    }

    public static String string(String value) {
        return "'" + value.replace("'", "''") + "'";
    }
}
