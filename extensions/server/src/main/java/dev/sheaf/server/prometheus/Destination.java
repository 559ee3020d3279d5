package dev.sheaf.server.prometheus;

import dev.sheaf.Session;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.error.SqlState;
import java.util.List;
import java.util.Locale;

/** What remote write fills. Each is created on first use, and the user may give it further columns. */
enum Destination {
    METRICS("STREAM", "__name__ VARCHAR, labels JSON, ts TIMESTAMP, value DOUBLE"),
    /** It has no column {@code value}, so that PromQL does not take it for samples. */
    METRICS_EXEMPLARS("STREAM", "__name__ VARCHAR, labels JSON, ts TIMESTAMP, observed DOUBLE, exemplar JSON"),
    METRICS_METADATA("TABLE", "metric VARCHAR, type VARCHAR, help VARCHAR, unit VARCHAR");

    private final String kind;
    private final String columns;

    Destination(String kind, String columns) {
        this.kind = kind;
        this.columns = columns;
    }

    String tableName() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** Throws if it exists without one of the columns, whose values appending would drop or round. */
    boolean existsIn(Session session) {
        List<String> found;
        try {
            found = session.table(tableName()).columns().stream()
                    .map(column -> column.name().toLowerCase(Locale.ROOT) + " " + column.type())
                    .toList();
        } catch (SheafException e) {
            if (e.sqlState().equals(SqlState.UNKNOWN_TABLE.code())) {
                return false;
            }
            throw e;
        }
        if (!found.containsAll(List.of(columns.split(", ")))) {
            throw new SheafException(
                    ErrorKind.INVALID, "Remote write needs \"" + tableName() + "\" to have the columns " + columns);
        }
        return true;
    }

    void createIfAbsent(Session session) {
        if (!existsIn(session)) {
            session.execute("CREATE " + kind + " IF NOT EXISTS " + tableName() + " (" + columns + ")");
        }
    }
}
