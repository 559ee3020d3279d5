package dev.sheaf.sql.bind;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.error.SqlState;
import dev.sheaf.exec.name.Suggestions;
import dev.sheaf.logical.catalog.QualifiedName;
import java.util.Collection;

/** The binder's kinds of failure. */
final class Errors {
    private Errors() {}

    static SheafException name(String message) {
        return new SheafException(ErrorKind.NAME, message);
    }

    static SheafException name(SqlState state, String message) {
        return new SheafException(state, message);
    }

    static SheafException unknown(String what, String name, Collection<String> candidates) {
        SqlState state = switch (what) {
            case "column" -> SqlState.UNKNOWN_COLUMN;
            case "table or alias" -> SqlState.UNKNOWN_TABLE;
            case "schema" -> SqlState.UNKNOWN_SCHEMA;
            case "function", "macro", "table function", "window function" -> SqlState.UNKNOWN_FUNCTION;
            default -> SqlState.UNKNOWN_OBJECT;
        };
        return name(state, "Unknown " + what + " " + quote(name) + Suggestions.hint(name, candidates));
    }

    static SheafException invalid(String message) {
        return new SheafException(ErrorKind.INVALID, message);
    }

    static SheafException unsupported(String feature) {
        return new SheafException(ErrorKind.UNSUPPORTED, feature + " is not supported");
    }

    static String quote(QualifiedName name) {
        return quote(name.toString());
    }

    static String quote(String name) {
        return '"' + name + '"';
    }
}
