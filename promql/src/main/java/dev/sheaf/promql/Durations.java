package dev.sheaf.promql;

import dev.sheaf.promql.syntax.InfixOperator;
import dev.sheaf.promql.syntax.PromqlErrors;
import dev.sheaf.promql.syntax.PromqlLiterals;
import dev.sheaf.promql.syntax.PromqlTree;
import java.util.Locale;
import java.util.stream.DoubleStream;

/** Computes the ranges, steps and offsets of a query, in microseconds. */
record Durations(QueryTimes times) {
    private static final String ALLOWED =
            "a duration may have only numbers, + - * / % ^, step(), range(), min_of(a, b) and max_of(a, b)";

    /** A range, or a subquery's step. */
    long span(PromqlTree tree) {
        long micros = micros(tree, "a duration");
        if (micros <= 0) {
            throw PromqlErrors.invalid("a range or a step must be at least 1ms, but is " + micros / 1000 + "ms");
        }
        return micros;
    }

    long offset(PromqlTree tree) {
        return micros(tree, "an offset");
    }

    /** As in Prometheus, a literal is rounded to milliseconds, and the result of arithmetic is cut to them. */
    private long micros(PromqlTree tree, String role) {
        double seconds = seconds(tree, 1);
        long rounded = PromqlLiterals.micros(seconds, PromqlLiterals.MAX_DURATION, role);
        PromqlTree unsigned = tree instanceof PromqlTree.Negation(PromqlTree operand) ? operand : tree;
        return unsigned instanceof PromqlTree.NumberLiteral ? rounded : 1000 * (long) (seconds * 1000);
    }

    private double seconds(PromqlTree tree, int depth) {
        if (depth > PromqlTree.MAX_DEPTH) {
            throw PromqlErrors.tooDeep();
        }
        return switch (tree) {
            case PromqlTree.NumberLiteral(double value) -> value;
            case PromqlTree.Negation(PromqlTree operand) -> -seconds(operand, depth + 1);
            case PromqlTree.Infix infix
            when !infix.bool() && infix.matching() == null ->
                apply(infix.operator(), seconds(infix.left(), depth + 1), seconds(infix.right(), depth + 1));
            case PromqlTree.Application call
            when call.grouping() == null ->
                apply(
                        call.name().toLowerCase(Locale.ROOT),
                        call.arguments().stream()
                                .mapToDouble(argument -> seconds(argument, depth + 1))
                                .toArray());
            default -> throw PromqlErrors.invalid(ALLOWED);
        };
    }

    private static double apply(InfixOperator operator, double left, double right) {
        if (right == 0 && (operator == InfixOperator.DIVIDE || operator == InfixOperator.MODULO)) {
            throw PromqlErrors.invalid("division by zero in a duration");
        }
        return switch (operator) {
            case ADD -> left + right;
            case SUBTRACT -> left - right;
            case MULTIPLY -> left * right;
            case DIVIDE -> left / right;
            case MODULO -> left % right;
            case POWER -> Math.pow(left, right);
            default -> throw PromqlErrors.invalid(ALLOWED);
        };
    }

    /** Prometheus has called the extremes both {@code min} and {@code min_of}. They pass over a NaN. */
    private double apply(String function, double[] arguments) {
        DoubleStream numbers = DoubleStream.of(arguments).filter(value -> !Double.isNaN(value));
        return switch (function + "/" + arguments.length) {
            case "step/0" -> (double) times.step() / 1e6;
            case "range/0" -> (double) (times.end() - times.start()) / 1e6;
            case "min_of/2", "min/2" -> numbers.min().orElse(Double.NaN);
            case "max_of/2", "max/2" -> numbers.max().orElse(Double.NaN);
            default -> throw PromqlErrors.invalid(ALLOWED);
        };
    }
}
