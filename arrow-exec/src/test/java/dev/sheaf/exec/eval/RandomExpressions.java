package dev.sheaf.exec.eval;

import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.exec.expr.Operation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;

/** Seeded expressions over two columns of each of {@link RandomColumns#TYPES}, which often repeat their parts. */
final class RandomExpressions {
    static final List<DataType> COLUMN_TYPES =
            RandomColumns.TYPES.stream().flatMap(type -> Stream.of(type, type)).toList();

    private final Random random;
    private final RandomColumns values;
    private final TestFunction larger = TestFunction.larger();
    private final TestFunction nonZero = TestFunction.nonZero();
    private final Map<DataType, BoundExpr> latest = new HashMap<>();

    RandomExpressions(Random random, RandomColumns values) {
        this.random = random;
        this.values = values;
    }

    BoundExpr of(DataType type, int depth) {
        if (depth <= 0) {
            return random.nextInt(3) == 0 ? constant(type) : input(type);
        }
        BoundExpr earlier = latest.get(type);
        if (earlier != null && random.nextInt(6) == 0) {
            return earlier;
        }
        BoundExpr expression =
                type.equals(DataType.BOOLEAN) && random.nextInt(5) > 0 ? predicate(depth - 1) : value(type, depth - 1);
        latest.put(type, expression);
        return expression;
    }

    private BoundExpr value(DataType type, int depth) {
        return switch (random.nextInt(7)) {
            case 0 -> call(new Operation.Case(), type, condition(depth), of(type, depth), of(type, depth));
            case 1 ->
                call(
                        new Operation.Case(),
                        type,
                        condition(depth),
                        constant(type),
                        condition(depth),
                        of(type, 0),
                        constant(type));
            case 2 -> call(new Operation.Coalesce(), type, of(type, depth), of(type, depth), of(type, depth));
            case 3 -> larger.call(of(type, depth), of(type, depth));
            case 4 -> type.isInteger() ? guardedFailure(input(type), depth) : of(type, depth);
            case 5 ->
                type.equals(DataType.BIGINT) || type.isFloating()
                        ? call(new Operation.Cast(false), type, of(DataType.INTEGER, depth))
                        : of(type, depth);
            default -> input(type);
        };
    }

    /** Never fails for a row, but does for a row or an entry that should not reach it. */
    private BoundExpr guardedFailure(BoundExpr input, int depth) {
        BoundExpr zero = new BoundExpr.Constant(Scalar.ofLong(input.type(), 0));
        BoundExpr isZero = call(new Operation.Compare(Comparison.EQUAL), DataType.BOOLEAN, input, zero);
        BoundExpr unsafe = compare(nonZero.call(input), of(input.type(), depth));
        BoundExpr guarded = random.nextBoolean()
                ? call(new Operation.Or(), DataType.BOOLEAN, isZero, unsafe)
                : call(
                        new Operation.And(),
                        DataType.BOOLEAN,
                        call(new Operation.Not(), DataType.BOOLEAN, isZero),
                        unsafe);
        return call(new Operation.Case(), input.type(), isZero, input, guarded, nonZero.call(input), zero);
    }

    private BoundExpr predicate(int depth) {
        DataType type = values.pick(RandomColumns.TYPES);
        Operation junction = random.nextBoolean() ? new Operation.And() : new Operation.Or();
        return switch (random.nextInt(7)) {
            case 0 -> call(junction, DataType.BOOLEAN, condition(depth), condition(depth), condition(depth));
            case 1 -> {
                BoundExpr operand = of(type, depth);
                yield call(
                        junction,
                        DataType.BOOLEAN,
                        compare(operand, constant(type)),
                        random.nextBoolean() ? condition(depth) : compare(operand, constant(type)),
                        compare(constant(type), operand));
            }
            case 2 -> call(new Operation.Not(), DataType.BOOLEAN, condition(depth + 1));
            case 3 -> call(new Operation.IsNull(), DataType.BOOLEAN, of(type, depth));
            case 4 -> {
                List<Scalar> list = Stream.generate(() -> constant(type).value())
                        .limit(random.nextInt(1, 7))
                        .toList();
                yield call(new Operation.In(list), DataType.BOOLEAN, of(type, depth));
            }
            default -> compare(of(type, depth), of(type, depth));
        };
    }

    private BoundExpr condition(int depth) {
        return of(DataType.BOOLEAN, Math.max(depth, random.nextInt(2)));
    }

    private BoundExpr compare(BoundExpr left, BoundExpr right) {
        return call(new Operation.Compare(values.pick(List.of(Comparison.values()))), DataType.BOOLEAN, left, right);
    }

    private BoundExpr input(DataType type) {
        int index = COLUMN_TYPES.indexOf(type) + random.nextInt(2);
        return new BoundExpr.Input(index, "c" + index, type);
    }

    private BoundExpr.Constant constant(DataType type) {
        return new BoundExpr.Constant(random.nextInt(12) == 0 ? Scalar.nullOf(type) : values.value(type, true));
    }

    static BoundExpr call(Operation operation, DataType type, BoundExpr... arguments) {
        return new BoundExpr.Call(operation, List.of(arguments), type);
    }
}
