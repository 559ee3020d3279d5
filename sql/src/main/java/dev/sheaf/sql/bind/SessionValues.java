package dev.sheaf.sql.bind;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Interval;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.logical.builder.Conversions;
import dev.sheaf.logical.catalog.QualifiedName;
import dev.sheaf.logical.plan.Expr;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** {@code now()}, {@code current_schema()} and their relatives, which are literals. */
final class SessionValues {
    private SessionValues() {}

    /** The value of a call without arguments, or null if {@code name} is none of these. */
    static @Nullable Expr call(String name, Binding binding) {
        return switch (name) {
            case "now", "get_current_timestamp", "transaction_timestamp" -> value("current_timestamp", binding);
            case "statement_timestamp" ->
                literal(DataType.TIMESTAMPTZ, micros(binding.moment().statement()));
            case "current_localtimestamp" -> value("localtimestamp", binding);
            case "current_localtime", "get_current_time" -> value("localtime", binding);
            case "today" -> value("current_date", binding);
            case "current_database" -> value("current_catalog", binding);
            case "version" -> Literals.text("Sheaf " + Release.VERSION);
            default -> value(name, binding);
        };
    }

    /** The value of a name that needs no parentheses, or null if {@code name} is none of these. */
    static @Nullable Expr value(String name, Binding binding) {
        long instant = micros(binding.moment().transaction());
        long micros = binding.moment().zone().wallClock(instant);
        return switch (name) {
            case "current_timestamp" -> literal(DataType.TIMESTAMPTZ, instant);
            case "localtimestamp" -> literal(DataType.TIMESTAMP, micros);
            case "current_date" -> literal(DataType.DATE, Math.floorDiv(micros, Interval.MICROS_PER_DAY));
            case "current_time", "localtime" -> literal(DataType.TIME, Math.floorMod(micros, Interval.MICROS_PER_DAY));
            case "current_schema" ->
                Literals.text(QualifiedName.local(binding.catalog().currentSchema()));
            case "current_catalog" ->
                Literals.text(QualifiedName.catalogOf(binding.catalog().currentSchema()));
            default -> null;
        };
    }

    /** {@code getvariable(name)}. As a literal, it keeps apart the plans of sessions whose values differ. */
    static Expr variable(Expr name, Binding binding) {
        if (!Conversions.isConstant(name)) {
            throw Errors.invalid("getvariable takes a name, as constant text");
        }
        Optional<Scalar> value =
                binding.catalog().definitions().variable(NamedByText.text(Conversions.evaluate(name), "getvariable"));
        return new Expr.Literal(value.orElse(Scalar.nullOf(DataType.NULL)));
    }

    private static long micros(Instant time) {
        return ChronoUnit.MICROS.between(Instant.EPOCH, time);
    }

    private static Expr literal(DataType type, long bits) {
        return new Expr.Literal(Scalar.ofLong(type, bits));
    }
}
