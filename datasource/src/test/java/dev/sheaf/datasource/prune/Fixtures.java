package dev.sheaf.datasource.prune;

import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.exec.expr.Operation;
import dev.sheaf.exec.function.Argument;
import dev.sheaf.exec.function.ScalarFunction;
import dev.sheaf.exec.function.registry.FunctionRegistry;
import dev.sheaf.exec.function.registry.Resolved;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Expressions and zones, written briefly. */
final class Fixtures {
    static final BoundExpr A = new BoundExpr.Input(0, "a", DataType.INTEGER);
    static final BoundExpr B = new BoundExpr.Input(1, "b", DataType.INTEGER);

    private Fixtures() {}

    static Scalar integer(long value) {
        return Scalar.ofLong(DataType.INTEGER, value);
    }

    static BoundExpr constant(Scalar value) {
        return new BoundExpr.Constant(value);
    }

    static Bounds between(long min, long max) {
        return new Bounds(false, List.of(new Range(integer(min), integer(max))));
    }

    static Bounds orNull(Bounds bounds) {
        return new Bounds(true, bounds.ranges());
    }

    static BoundExpr condition(Operation operation, BoundExpr... arguments) {
        return new BoundExpr.Call(operation, List.of(arguments), DataType.BOOLEAN);
    }

    static BoundExpr compare(BoundExpr left, Comparison comparison, Scalar right) {
        return condition(new Operation.Compare(comparison), left, constant(right));
    }

    static BoundExpr not(BoundExpr argument) {
        return condition(new Operation.Not(), argument);
    }

    static BoundExpr cast(BoundExpr argument, DataType type) {
        return new BoundExpr.Call(new Operation.Cast(false), List.of(argument), type);
    }

    static BoundExpr call(String name, BoundExpr... arguments) {
        List<Argument> described = Stream.of(arguments)
                .map(argument -> Argument.of(argument.type()))
                .toList();
        Resolved<ScalarFunction> resolved = FunctionRegistry.builtIn().resolveScalar(name, described);
        return new BoundExpr.Call(
                new Operation.Invoke(resolved.function()),
                List.of(arguments),
                resolved.signature().result());
    }

    /** {@code byField.get(field).get(zone)}; the values in {@code absent} are in no zone, as a bloom filter would say. */
    record ListedZones(List<List<Bounds>> byField, Set<Scalar> absent) implements Zones {
        static ListedZones ofOneField(Bounds... zones) {
            return new ListedZones(List.of(List.of(zones)), Set.of());
        }

        static ListedZones ofOneZone(Bounds... fields) {
            return new ListedZones(Stream.of(fields).map(List::of).toList(), Set.of());
        }

        @Override
        public int count() {
            return byField.getFirst().size();
        }

        @Override
        public Bounds[] bounds(int field) {
            return byField.get(field).toArray(Bounds[]::new);
        }

        @Override
        public boolean mayContain(int zone, int field, Scalar value) {
            return !absent.contains(value);
        }
    }
}
