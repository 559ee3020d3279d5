package dev.sheaf.optimizer.decorrelate;

import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.exec.function.Ranking;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.logical.plan.AggregateCall;
import dev.sheaf.logical.plan.Assignment;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.CorrelationId;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.JoinKind;
import dev.sheaf.logical.plan.JoinKind.Plain;
import dev.sheaf.logical.plan.Nodes;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanCopier;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.PlanNode.DependentJoin;
import dev.sheaf.logical.plan.PlanNode.Filter;
import dev.sheaf.logical.plan.PlanNode.Join;
import dev.sheaf.logical.plan.Projections;
import dev.sheaf.logical.plan.WindowCall;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;

/** Finds, for each kind of node, an input to which the subqueries in its expressions can be joined. */
final class SubqueryJoins {
    private final Correlations correlations;

    SubqueryJoins(Correlations correlations) {
        this.correlations = correlations;
    }

    /** An equivalent with the same columns and no subquery expression. */
    PlanNode rewrite(PlanNode node) {
        if (node instanceof Filter filter) {
            return filter(filter);
        }
        if (Nodes.expressions(node).stream().noneMatch(SubqueryJoins::hasSubquery)) {
            return Nodes.mapInputs(node, this::rewrite);
        }
        return switch (node) {
            case PlanNode.Values values ->
                rewrite(new PlanNode.Expand(Projections.ONE_ROW, values.columns(), values.rows()));
            case Join join when join.kind() == Plain.FULL -> fullJoin(join);
            case Join(JoinKind kind, PlanNode left, PlanNode right, Expr condition)
            when kind == Plain.INNER -> rewrite(new Filter(new Join(kind, left, right, Exprs.TRUE), condition));
            case Join(JoinKind kind, PlanNode left, PlanNode right, Expr condition) ->
                rewrite(new DependentJoin(kind, CorrelationId.fresh(), left, right, condition));
            case DependentJoin join -> Projections.select(rewrite(moveConditionRight(join)), join.columns());
            case PlanNode.Aggregate aggregate -> aggregate(aggregate);
            case PlanNode.Window window -> window(window);
            default -> {
                SubqueryExtraction extraction = extractFrom(Nodes.inputs(node).getFirst());
                PlanNode plain = Nodes.mapExpressions(node, extraction::extract);
                yield Nodes.mapInputs(plain, _ -> extraction.input());
            }
        };
    }

    private SubqueryExtraction extractFrom(PlanNode input) {
        return new SubqueryExtraction(rewrite(input), this::rewrite, correlations);
    }

    static boolean hasSubquery(Expr expr) {
        return Exprs.anyMatch(expr, Expr.Subquery.class::isInstance);
    }

    /** Each subquery meets only the rows that passed the conjuncts before it, and the safe ones after it. */
    private PlanNode filter(Filter filter) {
        var early = new ArrayList<Expr>();
        var late = new ArrayList<Expr>();
        for (Expr conjunct : Exprs.conjuncts(filter.predicate())) {
            boolean goesFirst = Exprs.isSafe(conjunct) || (late.isEmpty() && !hasSubquery(conjunct));
            (goesFirst ? early : late).add(conjunct);
        }
        PlanNode rows = filterEarly(rewrite(filter.input()), early);
        for (Expr conjunct : late) {
            var extraction = new SubqueryExtraction(rows, this::rewrite, correlations);
            Expr plain = extraction.extract(conjunct);
            rows = new Filter(extraction.input(), plain);
        }
        return late.isEmpty() ? rows : Projections.select(rows, filter.columns());
    }

    /** Filters below lateral joins where it can: once their left input is shared, no predicate can be pushed in. */
    private static PlanNode filterEarly(PlanNode input, List<Expr> conjuncts) {
        if (!(input instanceof DependentJoin join) || join.kind() == Plain.FULL) {
            return Projections.filter(input, conjuncts);
        }
        var leftColumns = new HashSet<>(join.left().columns());
        var below = new ArrayList<Expr>();
        var above = new ArrayList<Expr>();
        for (Expr conjunct : conjuncts) {
            (Exprs.isSafe(conjunct) && leftColumns.containsAll(Exprs.columns(conjunct)) ? below : above).add(conjunct);
        }
        PlanNode left = filterEarly(join.left(), below);
        return Projections.filter(
                new DependentJoin(join.kind(), join.correlation(), left, join.right(), join.condition()), above);
    }

    private PlanNode aggregate(PlanNode.Aggregate aggregate) {
        SubqueryExtraction extraction = extractFrom(aggregate.input());
        var calls = new ArrayList<AggregateCall>();
        for (AggregateCall call : aggregate.calls()) {
            Expr filter = extraction.extract(call.filter());
            var arguments = new ArrayList<Expr>();
            call.arguments().forEach(argument -> arguments.add(extraction.extractWhere(filter, argument)));
            calls.add(
                    new AggregateCall(call.column(), call.function(), List.copyOf(arguments), call.distinct(), filter));
        }
        return new PlanNode.Aggregate(extraction.input(), aggregate.keys(), List.copyOf(calls));
    }

    private PlanNode window(PlanNode.Window window) {
        SubqueryExtraction extraction = extractFrom(window.input());
        var calls = new ArrayList<WindowCall>();
        for (WindowCall call : window.calls()) {
            Expr filter = extraction.extract(call.filter());
            calls.add(call.with(
                    call.arguments().stream()
                            .map(each -> extraction.extractWhere(filter, each))
                            .toList(),
                    filter));
        }
        return Projections.select(
                new PlanNode.Window(extraction.input(), window.partitionBy(), window.orderBy(), List.copyOf(calls)),
                window.columns());
    }

    /** {@code L LEFT JOIN R ON p} is {@code L LEFT JOIN LATERAL (R WHERE p) ON TRUE}, and so for all but FULL. */
    private PlanNode moveConditionRight(DependentJoin join) {
        if (join.kind() == Plain.FULL) {
            throw DependentJoinRemoval.lateralFullJoin();
        }
        JoinKind kind = join.kind();
        PlanNode right = new Filter(drawnOnce(join), readLeftAsOuter(join.condition(), join));
        if (kind instanceof JoinKind.Mark(Column mark, Expr test) && hasSubquery(test)) {
            Column outcome = Column.fresh("test", DataType.BOOLEAN);
            right = Projections.extend(right, List.of(new Assignment(outcome, readLeftAsOuter(test, join))));
            kind = new JoinKind.Mark(mark, outcome.ref());
        }
        return new DependentJoin(kind, join.correlation(), join.left(), right, Exprs.TRUE);
    }

    /** The right input. If it does not read the left row by itself, all left rows must see the same draw of it. */
    private PlanNode drawnOnce(DependentJoin join) {
        if (!Nodes.isVolatile(join.right())) {
            return join.right();
        }
        PlanNode right = rewrite(join.right());
        return correlations.reads(right, join.correlation())
                ? right
                : correlations.share("drawn rows", right, Plan.Materialization.ALWAYS);
    }

    private Expr readLeftAsOuter(Expr expr, DependentJoin join) {
        var left = new HashSet<>(join.left().columns());
        return Exprs.transformUp(expr, part -> switch (part) {
            case Expr.ColumnRef(Column column)
            when left.contains(column) -> new Expr.OuterRef(join.correlation(), column);
            case Expr.Subquery sub -> {
                PlanNode query = correlations.rebindEverywhere(
                        sub.query(),
                        inner -> inner instanceof Expr.OuterRef(CorrelationId binder, Column column)
                                        && binder.equals(sub.correlation())
                                        && left.contains(column)
                                ? new Expr.OuterRef(join.correlation(), column)
                                : inner);
                yield new Expr.Subquery(sub.form(), sub.correlation(), query, sub.operands(), sub.comparison());
            }
            default -> part;
        });
    }

    /** Numbers the rows of both sides, finds the matching pairs by an inner join, and joins the sides through them. */
    private PlanNode fullJoin(Join join) {
        PlanNode left = numbered(join.left());
        PlanNode right = numbered(join.right());
        Column leftRow = left.columns().getLast();
        Column rightRow = right.columns().getLast();
        PlanNode matches = Projections.select(
                rewrite(new Join(Plain.INNER, left, right, join.condition())), List.of(leftRow, rightRow));
        PlanCopier.Copy pairs =
                PlanCopier.copy(correlations.share("matching rows", matches, Plan.Materialization.BY_COST));
        PlanNode paired = new Join(Plain.LEFT, left, pairs.node(), isSame(leftRow, pairs.of(leftRow)));
        return Projections.select(
                new Join(Plain.FULL, paired, right, isSame(pairs.of(rightRow), rightRow)), join.columns());
    }

    private PlanNode numbered(PlanNode input) {
        var row = new WindowCall(Column.fresh("row", DataType.BIGINT), Ranking.ROW_NUMBER);
        var window = new PlanNode.Window(rewrite(input), List.of(), List.of(), List.of(row));
        return correlations.share("numbered rows", window, Plan.Materialization.ALWAYS);
    }

    private static Expr isSame(Column left, Column right) {
        return Exprs.compare(Comparison.EQUAL, left.ref(), right.ref());
    }
}
