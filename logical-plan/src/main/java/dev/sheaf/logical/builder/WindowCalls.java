package dev.sheaf.logical.builder;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.function.Ranking;
import dev.sheaf.exec.function.Synopsis;
import dev.sheaf.exec.function.WindowFrame;
import dev.sheaf.exec.function.WindowFunction;
import dev.sheaf.exec.function.cast.Coercions;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.logical.plan.AggregateCall;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.WindowCall;
import java.util.List;
import java.util.Locale;

/** Calls of window functions, each of which defines a fresh column. */
public final class WindowCalls {
    /** The functions that exist only over a window. */
    public static final List<Synopsis> SYNOPSES = List.of(
            synopsis("row_number", "", "BIGINT", "The row's position in its [window](windows.md), from 1."),
            synopsis("rank", "", "BIGINT", "The position of its first peer."),
            synopsis("dense_rank", "", "BIGINT", "The rank without gaps."),
            synopsis("percent_rank", "", "DOUBLE", "`(rank - 1) / (rows - 1)`."),
            synopsis("cume_dist", "", "DOUBLE", "The share of rows up to the last peer."),
            synopsis(
                    "ntile",
                    "BIGINT",
                    "BIGINT",
                    "Which of so many nearly equal tiles holds the row. Larger tiles come first."),
            synopsis(
                    "lag",
                    "any[, BIGINT[, any]]",
                    "any",
                    "The value so many rows (1) before, or else the default (NULL). The distance may vary by row."),
            synopsis("lead", "any[, BIGINT[, any]]", "any", "As `lag`, but after."),
            synopsis("first_value", "any", "any", "The value at the frame's first row, or NULL."),
            synopsis("last_value", "any", "any", "The same at its last row."),
            synopsis("nth_value", "any, BIGINT", "any", "The same at its row of that number."));

    public static final List<String> NAMES =
            SYNOPSES.stream().flatMap(function -> function.names().stream()).toList();

    private WindowCalls() {}

    private static Synopsis synopsis(String name, String parameters, String result, String meaning) {
        return new Synopsis(List.of(name), parameters, result, meaning);
    }

    public static WindowCall aggregate(AggregateCall call, WindowFrame frame) {
        boolean distinct = call.distinct() && !call.function().ignoresDuplicates();
        var function = new WindowFunction.Aggregation(call.function(), distinct);
        return new WindowCall(call.column(), function, call.arguments(), call.filter(), frame);
    }

    /** A call of one of {@link #NAMES}. */
    public static WindowCall of(String name, List<Expr> arguments, boolean ignoresNulls, WindowFrame frame) {
        return switch (name) {
            case "lag", "lead" -> shift(name, require(name, arguments, 1, 3), ignoresNulls);
            case "first_value", "last_value", "nth_value" -> pick(name, arguments, ignoresNulls, frame);
            default -> {
                if (ignoresNulls) {
                    throw nullsCannotBeIgnored(name);
                }
                yield ranking(name, arguments);
            }
        };
    }

    public static SheafException nullsCannotBeIgnored(String name) {
        return new SheafException(
                ErrorKind.INVALID,
                "IGNORE NULLS and RESPECT NULLS are for lag, lead, first_value, last_value and nth_value, not " + name);
    }

    private static WindowCall ranking(String name, List<Expr> arguments) {
        if (name.equals("ntile")) {
            List<Expr> count =
                    List.of(count(name, require(name, arguments, 1, 1).getFirst()));
            return call(name, DataType.BIGINT, new WindowFunction.Ntile(), count, WindowFrame.DEFAULT);
        }
        Ranking ranking = Ranking.valueOf(name.toUpperCase(Locale.ROOT));
        return call(name, ranking.type(), ranking, require(name, arguments, 0, 0), WindowFrame.DEFAULT);
    }

    private static WindowCall shift(String name, List<Expr> arguments, boolean ignoresNulls) {
        Expr value = arguments.getFirst();
        Expr distance = arguments.size() > 1 ? count(name, arguments.get(1)) : Exprs.bigint(1);
        Expr fallback = arguments.size() > 2 ? arguments.get(2) : Exprs.nullOf(value.type());
        List<Expr> values = Conversions.unify(List.of(value, fallback), "the value and the default of " + name);
        return call(
                name,
                values.getFirst().type(),
                new WindowFunction.Shift(name.equals("lag"), ignoresNulls),
                List.of(values.getFirst(), distance, values.getLast()),
                WindowFrame.DEFAULT);
    }

    private static WindowCall pick(String name, List<Expr> arguments, boolean ignoresNulls, WindowFrame frame) {
        int arity = name.equals("nth_value") ? 2 : 1;
        Expr value = require(name, arguments, arity, arity).getFirst();
        Expr place = arity == 2 ? count(name, arguments.getLast()) : Exprs.bigint(1);
        var function = new WindowFunction.Pick(name.equals("last_value"), ignoresNulls);
        return call(name, value.type(), function, List.of(value, place), frame);
    }

    private static WindowCall call(
            String name, DataType type, WindowFunction function, List<Expr> arguments, WindowFrame frame) {
        return new WindowCall(Column.fresh(name, type), function, arguments, Exprs.TRUE, frame);
    }

    private static Expr count(String name, Expr argument) {
        DataType type = argument.type();
        if (!(type.isDecimal() && type.scale() == 0)
                && !Coercions.isImplicit(Exprs.argument(argument), DataType.BIGINT)) {
            throw new SheafException(
                    ErrorKind.INVALID, "The window function " + name + " counts in integers, not in " + type);
        }
        return Conversions.cast(argument, DataType.BIGINT);
    }

    private static List<Expr> require(String name, List<Expr> arguments, int least, int most) {
        if (arguments.size() < least || arguments.size() > most) {
            String count = most == 0 ? "no" : least == most ? Integer.toString(most) : least + " to " + most;
            throw new SheafException(
                    ErrorKind.INVALID,
                    "The window function " + name + " takes " + count + (most == 1 ? " argument" : " arguments")
                            + ", not " + arguments.size());
        }
        return arguments;
    }
}
