package dev.sheaf.sql.bind;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Interval;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.logical.plan.Expr;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/** {@code now()} and its relatives, which are literals in UTC. */
final class CurrentTime {
    private CurrentTime() {}

    /** The value of a call without arguments, or null if {@code name} is none of these. */
    static @Nullable Expr call(String name, Instant now) {
        return switch (name) {
            case "now", "get_current_timestamp", "transaction_timestamp", "statement_timestamp" ->
                value("current_timestamp", now);
            case "today" -> value("current_date", now);
            default -> value(name, now);
        };
    }

    /** The value of a name that needs no parentheses, or null if {@code name} is none of these. */
    static @Nullable Expr value(String name, Instant now) {
        long micros = ChronoUnit.MICROS.between(Instant.EPOCH, now);
        return switch (name) {
            case "current_timestamp" -> literal(DataType.TIMESTAMPTZ, micros);
            case "localtimestamp" -> literal(DataType.TIMESTAMP, micros);
            case "current_date" -> literal(DataType.DATE, Math.floorDiv(micros, Interval.MICROS_PER_DAY));
            case "current_time", "localtime" -> literal(DataType.TIME, Math.floorMod(micros, Interval.MICROS_PER_DAY));
            default -> null;
        };
    }

    private static Expr literal(DataType type, long bits) {
        return new Expr.Literal(Scalar.ofLong(type, bits));
    }
}
