package dev.sheaf.datasource.prune;

import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.exec.expr.Operation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Derives the bounds of an expression from those of its fields, for all zones at once. An operation that it does not
 * understand may give anything.
 *
 * <p>With {@code a} in {@code [1, 5]} and no NULLs, {@code -a} is in {@code [-5, -1]}, so {@code -a > 0} can only be
 * FALSE, and {@code NOT -a > 0} only TRUE. Of {@code a % 2} nothing is known.
 */
public final class ExprBounds {
    private ExprBounds() {}

    public static Bounds[] of(BoundExpr expr, Zones zones) {
        return switch (expr) {
            case BoundExpr.Input input -> zones.bounds(input.index());
            case BoundExpr.Constant(Scalar value) -> everywhere(Bounds.of(value), zones);
            case BoundExpr.Call call -> ofCall(call, zones);
        };
    }

    /** The bounds of values once they are cast, as those of a file are to the wider type of its table. */
    public static Bounds[] cast(Bounds[] bounds, DataType from, DataType to) {
        if (from.equals(to)) {
            return bounds;
        }
        OrderedCall cast = OrderedCall.of(
                new BoundExpr.Call(new Operation.Cast(false), List.of(new BoundExpr.Input(0, "stored", from)), to));
        if (cast != null) {
            return cast.apply(bounds);
        }
        return Arrays.stream(bounds)
                .map(each -> each.hasValues() ? Bounds.UNKNOWN : each)
                .toArray(Bounds[]::new);
    }

    /** Whether some bounds could settle {@code filter}, so that it is worth reading any. */
    public static boolean canJudge(BoundExpr filter) {
        if (!(filter instanceof BoundExpr.Call call)) {
            return filter instanceof BoundExpr.Input;
        }
        return switch (call.operation()) {
            case Operation.Case _, Operation.Let _, Operation.Try _, Operation.Variable _ -> false;
            case Operation.Cast _, Operation.Invoke _ ->
                (TextPrefix.of(call) != null || OrderedCall.of(call) != null)
                        && call.arguments().stream().anyMatch(ExprBounds::canJudge);
            default -> call.arguments().stream().anyMatch(ExprBounds::canJudge);
        };
    }

    private static Bounds[] ofCall(BoundExpr.Call call, Zones zones) {
        List<BoundExpr> arguments = call.arguments();
        return switch (call.operation()) {
            case Operation.Compare(Comparison comparison) ->
                Comparisons.compare(comparison, arguments.get(0), arguments.get(1), zones);
            case Operation.In(List<Scalar> values) -> Comparisons.in(arguments.getFirst(), values, zones);
            case Operation.And _ -> fold(arguments, zones, ExprBounds::and);
            case Operation.Or _ -> fold(arguments, zones, (left, right) -> not(and(not(left), not(right))));
            case Operation.Coalesce _ -> fold(arguments, zones, ExprBounds::coalesce);
            case Operation.Not _ -> map(arguments.getFirst(), zones, ExprBounds::not);
            case Operation.IsNull _ ->
                map(arguments.getFirst(), zones, value -> Bounds.ofCondition(value.nulls(), value.hasValues(), false));
            case Operation.Cast _, Operation.Invoke _ -> ofFunction(call, zones);
            case Operation.Case _, Operation.Let _, Operation.Try _, Operation.Variable _ ->
                everywhere(Bounds.UNKNOWN, zones);
        };
    }

    private static Bounds[] ofFunction(BoundExpr.Call call, Zones zones) {
        TextPrefix prefix = TextPrefix.of(call);
        if (prefix != null) {
            return map(call.arguments().getFirst(), zones, prefix::match);
        }
        OrderedCall ordered = OrderedCall.of(call);
        return ordered == null ? everywhere(Bounds.UNKNOWN, zones) : ordered.apply(of(ordered.argument(), zones));
    }

    private static Bounds not(Bounds value) {
        return Bounds.ofCondition(value.mayBe(Scalar.FALSE), value.mayBe(Scalar.TRUE), value.nulls());
    }

    private static Bounds and(Bounds left, Bounds right) {
        boolean leftTrue = left.mayBe(Scalar.TRUE);
        boolean rightTrue = right.mayBe(Scalar.TRUE);
        return Bounds.ofCondition(
                leftTrue && rightTrue,
                left.mayBe(Scalar.FALSE) || right.mayBe(Scalar.FALSE),
                (left.nulls() && (rightTrue || right.nulls())) || (right.nulls() && leftTrue));
    }

    private static Bounds coalesce(Bounds first, Bounds second) {
        if (!first.nulls()) {
            return first;
        }
        return new Bounds(
                second.nulls(),
                Stream.concat(first.ranges().stream(), second.ranges().stream()).toList());
    }

    private static Bounds[] everywhere(Bounds bounds, Zones zones) {
        var result = new Bounds[zones.count()];
        Arrays.fill(result, bounds);
        return result;
    }

    private static Bounds[] map(BoundExpr argument, Zones zones, UnaryOperator<Bounds> operation) {
        return Arrays.stream(of(argument, zones)).map(operation).toArray(Bounds[]::new);
    }

    private static Bounds[] fold(List<BoundExpr> arguments, Zones zones, BiFunction<Bounds, Bounds, Bounds> operation) {
        Bounds[] result = of(arguments.getFirst(), zones).clone();
        for (BoundExpr argument : arguments.subList(1, arguments.size())) {
            Bounds[] next = of(argument, zones);
            Arrays.setAll(result, zone -> operation.apply(result[zone], next[zone]));
        }
        return result;
    }
}
