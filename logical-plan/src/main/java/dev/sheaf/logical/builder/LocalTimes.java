package dev.sheaf.logical.builder;

import dev.sheaf.error.SheafException;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.PlanNode;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/**
 * Constant dates and timestamps that know their {@linkplain Scalar#utcOffset offset from UTC}, as JDBC's parameters do.
 * Such a constant is its wall clock everywhere, except that it becomes a TIMESTAMPTZ as the instant that it stands for.
 * With 08:00 at -04:00 as the parameter, {@code local = ?} finds 08:00, and {@code zoned = ?} finds 12:00 UTC.
 */
public final class LocalTimes {
    private LocalTimes() {}

    /** Computes a constant such as {@code ? - INTERVAL 1 DAY} at once, so that it keeps its parameter's offset. */
    static Expr fold(Expr expr) {
        Optional<Duration> offset = expr instanceof Expr.Literal ? Optional.empty() : offsetIn(expr);
        if (offset.isEmpty() || !Conversions.isConstant(expr)) {
            return expr;
        }
        try {
            return new Expr.Literal(Conversions.evaluate(expr).withUtcOffset(offset.get()));
        } catch (SheafException _) {
            // It may stand in a branch that no row takes.
            return expr;
        }
    }

    private static Optional<Duration> offsetIn(Expr expr) {
        if (!expr.type().isLocalTime() || !(expr instanceof Expr.Call call)) {
            return Optional.empty();
        }
        return call.arguments().stream()
                .flatMap(argument -> argument instanceof Expr.Literal(Scalar value)
                        ? Optional.ofNullable(value.utcOffset()).stream()
                        : Optional.<Duration>empty().stream())
                .findFirst();
    }

    /** The arguments of a function that measures between points: beside a TIMESTAMPTZ, such a constant is one too. */
    static List<Expr> besideInstants(List<Expr> arguments) {
        if (arguments.stream().noneMatch(argument -> argument.type().equals(DataType.TIMESTAMPTZ))) {
            return arguments;
        }
        return arguments.stream()
                .map(argument ->
                        hasOffset(fold(argument)) ? Conversions.cast(argument, DataType.TIMESTAMPTZ) : argument)
                .toList();
    }

    static boolean hasOffset(Expr expr) {
        return expr instanceof Expr.Literal(Scalar constant) && constant.utcOffset() != null;
    }

    /** Corrects {@code cast}, which was made of {@code source} as if that were in UTC. */
    static Scalar keepOffset(Scalar source, Scalar cast) {
        Duration offset = source.utcOffset();
        if (offset == null || cast.isNull()) {
            return cast;
        }
        return cast.type().equals(DataType.TIMESTAMPTZ)
                ? Scalar.ofLong(cast.type(), cast.low() - TimeUnit.MICROSECONDS.convert(offset))
                : cast.withUtcOffset(offset);
    }

    /** What to cast for a column of {@code node}: the constant itself if it is one with an offset, and else the column. */
    public static Expr source(PlanNode node, Column column) {
        if (node instanceof PlanNode.Project project && column.type().isLocalTime()) {
            Expr value = fold(
                    project.assignments().get(project.columns().indexOf(column)).value());
            if (hasOffset(value)) {
                return value;
            }
        }
        return column.ref();
    }
}
