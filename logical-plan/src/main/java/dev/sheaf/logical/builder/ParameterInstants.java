package dev.sheaf.logical.builder;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.exec.expr.Operation;
import dev.sheaf.exec.function.cast.ZonedCast;
import dev.sheaf.exec.function.registry.FunctionRegistry;
import dev.sheaf.exec.time.Timeline;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Interval;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.Nodes;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/**
 * Keeps the instant of a parameter that {@linkplain LocalTimes knows its offset} after it has become a column.
 *
 * <p>In {@code WITH p AS (SELECT ? AS since) ... WHERE at >= since}, the column {@code since} is cast to TIMESTAMPTZ.
 * This follows such a column back to its values. If they are all constants, and one knows its offset, the cast takes
 * their offsets in place of the session's zone. A value that was computed from them takes that of the latest constant
 * that is not after it.
 */
public final class ParameterInstants {
    private final Plan plan;
    private final Map<Column, List<Expr>> definitions = new HashMap<>();
    private final Map<Column, Optional<Set<Scalar>>> traced = new HashMap<>();

    private ParameterInstants(Plan plan) {
        this.plan = plan;
    }

    public static Plan restore(Plan plan) {
        var instants = new ParameterInstants(plan);
        var _ = plan.mapNodes(top -> Nodes.transformDeep(top, instants::noteDefinitions));
        return plan.mapNodes(top -> Nodes.transformExpressions(top, instants::withOffsets));
    }

    private PlanNode noteDefinitions(PlanNode node) {
        switch (node) {
            case PlanNode.Project project ->
                project.assignments().stream()
                        .filter(each -> !each.value().equals(each.column().ref()))
                        .forEach(each -> definitions.put(each.column(), List.of(each.value())));
            case PlanNode.Values values -> define(node, values.rows());
            case PlanNode.Expand expand -> define(node, expand.projections());
            case PlanNode.Union union ->
                define(node, union.inputs().stream().map(ParameterInstants::row).toList());
            case PlanNode.Recursion loop ->
                define(node, List.of(row(loop.inputs().getFirst())));
            case PlanNode.Reference(int ordinal, List<Column> _) ->
                define(node, List.of(row(plan.subtrees().get(ordinal).node())));
            case PlanNode.Aggregate aggregate ->
                aggregate
                        .calls()
                        .forEach(call -> definitions.put(
                                call.column(),
                                localTimes(call.arguments().stream().limit(1).toList())));
            case PlanNode.Window window ->
                window.calls().forEach(call -> definitions.put(call.column(), localTimes(call.arguments())));
            default -> {}
        }
        return node;
    }

    private static List<Expr> row(PlanNode node) {
        return node.columns().stream().<Expr>map(Column::ref).toList();
    }

    private void define(PlanNode node, List<List<Expr>> rows) {
        for (int i = 0; i < node.columns().size(); i++) {
            int position = i;
            Column column = node.columns().get(i);
            List<Expr> values = rows.stream().map(row -> row.get(position)).toList();
            if (column.type().isLocalTime() && !values.contains(column.ref())) {
                definitions.put(column, values);
            }
        }
    }

    private static List<Expr> localTimes(List<Expr> exprs) {
        return exprs.stream().filter(each -> each.type().isLocalTime()).toList();
    }

    private Expr withOffsets(Expr expr) {
        if (!(expr instanceof Expr.Call cast && cast.type().equals(DataType.TIMESTAMPTZ) && isCast(cast.operation()))) {
            return expr;
        }
        Expr operand = cast.argument(0);
        var offsets = new TreeMap<Long, Long>();
        if (!operand.type().isLocalTime() || !collectOffsets(operand, offsets)) {
            return expr;
        }
        Calls calls = new Calls(FunctionRegistry.builtIn());
        return Operands.in(operands -> {
            Supplier<Expr> reading = operands.add(() -> Exprs.cast(operand, DataType.TIMESTAMP));
            return Exprs.cast(calls.scalar("-", reading.get(), offset(reading, offsets)), DataType.TIMESTAMPTZ);
        });
    }

    private static boolean isCast(Operation operation) {
        return operation instanceof Operation.Cast || operation instanceof Operation.Invoke(ZonedCast _);
    }

    /** Fills in the microseconds of each constant's offset, by its reading. False if the session's zone applies. */
    private boolean collectOffsets(Expr operand, Map<Long, Long> offsets) {
        List<Scalar> constants = constants(operand).map(List::copyOf).orElse(List.of());
        if (constants.stream().allMatch(constant -> constant.utcOffset() == null)) {
            return false;
        }
        for (Scalar constant : constants) {
            long reading = Timeline.micros(constant.low(), constant.type());
            Duration known = constant.utcOffset();
            long offset = known == null
                    ? reading - SessionZone.current().instant(reading)
                    : TimeUnit.MICROSECONDS.convert(known);
            if (offsets.computeIfAbsent(reading, _ -> offset) != offset) {
                throw new SheafException(
                        ErrorKind.INVALID,
                        "Two values of one column read " + constant
                                + ", but are different instants: write CAST(? AS TIMESTAMPTZ)");
            }
        }
        return true;
    }

    /** An interval, which changes at each reading whose offset is not that of the one before. */
    private static Expr offset(Supplier<Expr> reading, NavigableMap<Long, Long> offsets) {
        var branches = new ArrayList<Choices.Branch>();
        long current = offsets.firstEntry().getValue();
        for (Map.Entry<Long, Long> next : offsets.entrySet()) {
            if (next.getValue() != current) {
                Expr change = new Expr.Literal(Scalar.ofLong(DataType.TIMESTAMP, next.getKey()));
                branches.add(
                        new Choices.Branch(Exprs.compare(Comparison.LESS, reading.get(), change), interval(current)));
                current = next.getValue();
            }
        }
        return branches.isEmpty() ? interval(current) : Choices.caseWhen(branches, interval(current));
    }

    private static Expr interval(long micros) {
        return new Expr.Literal(Scalar.ofInterval(new Interval(0, 0, micros)));
    }

    /** The constants that a date or a timestamp comes from, or empty if it may come from anything else. */
    private Optional<Set<Scalar>> constants(Expr expr) {
        return switch (expr) {
            case Expr.Literal(Scalar value) -> Optional.of(value.isNull() ? Set.of() : Set.of(value));
            case Expr.ColumnRef(Column column) -> constants(column);
            case Expr.OuterRef outer -> constants(outer.column());
            case Expr.Subquery subquery -> constants(subquery.query().columns().getFirst());
            case Expr.Call call -> constants(localTimes(call.arguments()));
        };
    }

    private Optional<Set<Scalar>> constants(Column column) {
        Optional<Set<Scalar>> known = traced.get(column);
        if (known == null) {
            known = constants(definitions.getOrDefault(column, List.of()));
            traced.put(column, known);
        }
        return known;
    }

    private Optional<Set<Scalar>> constants(List<Expr> sources) {
        Set<Scalar> all = Collections.newSetFromMap(new IdentityHashMap<>());
        for (Expr source : sources) {
            Optional<Set<Scalar>> some = constants(source);
            if (some.isEmpty()) {
                return some;
            }
            all.addAll(some.get());
        }
        return sources.isEmpty() ? Optional.empty() : Optional.of(all);
    }
}
