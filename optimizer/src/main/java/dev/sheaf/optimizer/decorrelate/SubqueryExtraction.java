package dev.sheaf.optimizer.decorrelate;

import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.exec.expr.Operation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.logical.plan.Assignment;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Expr.Subquery;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.JoinKind;
import dev.sheaf.logical.plan.JoinKind.Plain;
import dev.sheaf.logical.plan.Nodes;
import dev.sheaf.logical.plan.PlanCopier;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.Projections;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Replaces the subqueries in expressions over one input by columns, and joins their plans to that input.
 *
 * <p>A join runs before the expression does, so it would also meet the rows that CASE, COALESCE, AND or OR keep from
 * the subquery. Where that could add an error, the join's condition is a guard: a column that tells whether the row
 * reaches the subquery. {@code CASE WHEN a > 0 THEN (SELECT ...) END} becomes a SINGLE join on {@code reached = a > 0}.
 */
final class SubqueryExtraction {
    private final UnaryOperator<PlanNode> rewritePlan;
    private final Correlations correlations;
    private PlanNode input;

    /** {@code rewritePlan} removes the subquery expressions from a subquery's own plan. */
    SubqueryExtraction(PlanNode input, UnaryOperator<PlanNode> rewritePlan, Correlations correlations) {
        this.input = input;
        this.rewritePlan = rewritePlan;
        this.correlations = correlations;
    }

    /** The input, with a column for each subquery extracted so far. */
    PlanNode input() {
        return input;
    }

    Expr extract(Expr expr) {
        return extract(expr, List.of());
    }

    /** For an expression that is evaluated only where {@code condition} is true. */
    Expr extractWhere(Expr condition, Expr expr) {
        return extract(expr, condition.equals(Exprs.TRUE) ? List.of() : List.of(is(condition, Exprs.TRUE)));
    }

    /** {@code path} holds the tests, never NULL, that a row passes in turn to reach {@code expr}. */
    private Expr extract(Expr expr, List<Expr> path) {
        if (expr instanceof Subquery subquery) {
            return join(subquery, path);
        }
        if (!(expr instanceof Expr.Call call) || !SubqueryJoins.hasSubquery(call)) {
            return expr;
        }
        var arguments = new ArrayList<Expr>();
        for (Expr argument : call.arguments()) {
            var tests = new ArrayList<>(path);
            tests.addAll(testsToReachNext(call.operation(), arguments));
            arguments.add(extract(argument, tests));
        }
        return new Expr.Call(call.operation(), List.copyOf(arguments), call.type());
    }

    private static List<Expr> testsToReachNext(Operation operation, List<Expr> earlier) {
        var tests = new ArrayList<Expr>();
        for (int i = 0; i < earlier.size(); i++) {
            Expr argument = earlier.get(i);
            boolean isWhen = i % 2 == 0;
            switch (operation) {
                case Operation.And _ -> tests.add(isNot(argument, Exprs.FALSE));
                case Operation.Or _ -> tests.add(isNot(argument, Exprs.TRUE));
                case Operation.Coalesce _ -> tests.add(Exprs.isNull(argument));
                case Operation.Case _
                when isWhen ->
                    tests.add(i == earlier.size() - 1 ? is(argument, Exprs.TRUE) : isNot(argument, Exprs.TRUE));
                default -> {}
            }
        }
        return tests;
    }

    private Expr join(Subquery subquery, List<Expr> path) {
        Expr reached = Exprs.and(repeatable(path));
        PlanNode query = rewritePlan.apply(
                subquery.form() == Subquery.Form.EXISTS ? rowsThatExist(subquery.query()) : subquery.query());
        JoinKind kind = subquery.form() == Subquery.Form.SCALAR
                ? Plain.SINGLE
                : new JoinKind.Mark(Column.fresh("mark", DataType.BOOLEAN), test(subquery, path, reached));
        boolean correlated = correlations.reads(query, subquery.correlation());
        boolean guarded = !reached.equals(Exprs.TRUE);
        Expr guard = Exprs.TRUE;
        if (guarded && (Hazards.canMatchTwice(kind, query) || (correlated && Hazards.canFailAnywhere(query)))) {
            guard = compute("reached", reached);
        }
        if (guarded && !correlated) {
            query = gate(query, reached);
        }
        input = new PlanNode.DependentJoin(kind, subquery.correlation(), input, query, guard);
        return (kind instanceof JoinKind.Mark mark
                        ? mark.column()
                        : query.columns().getFirst())
                .ref();
    }

    /**
     * A volatile test could turn out one way in the guard and another in the expression, so it is left out. A later test
     * that can fail may rely on it, and goes too.
     */
    private static List<Expr> repeatable(List<Expr> path) {
        var tests = new ArrayList<Expr>();
        boolean complete = true;
        for (Expr test : path) {
            if (complete ? !Exprs.isVolatile(test) : Exprs.isSafe(test)) {
                tests.add(test);
            } else {
                complete = false;
            }
        }
        return tests;
    }

    private Expr test(Subquery subquery, List<Expr> path, Expr reached) {
        var comparisons = new ArrayList<Expr>();
        for (int i = 0; i < subquery.operands().size(); i++) {
            Expr operand = extract(subquery.operands().get(i), path);
            comparisons.add(Exprs.compare(
                    subquery.comparison(),
                    Exprs.isSafe(operand) ? operand : compute("operand", Exprs.when(reached, operand)),
                    subquery.query().columns().get(i).ref()));
        }
        return Exprs.and(comparisons);
    }

    /** Starves whatever can fail in an uncorrelated subquery, if no row at all reaches the subquery. */
    private PlanNode gate(PlanNode query, Expr reached) {
        return Nodes.transformUp(query, node -> {
            if (!Hazards.canFail(node)) {
                return node;
            }
            return Nodes.mapInputs(node, rows -> new PlanNode.Join(Plain.SEMI, rows, witness(reached), Exprs.TRUE));
        });
    }

    /** One row of the input for which {@code reached} is true, if there is any. */
    private PlanNode witness(Expr reached) {
        PlanNode.Reference shared = correlations.shareOuterRows(input);
        input = shared;
        PlanCopier.Copy rows = PlanCopier.copy(shared);
        return new PlanNode.Limit(new PlanNode.Filter(rows.node(), rows.of(reached)), 0, 1);
    }

    private Expr compute(String name, Expr value) {
        Column column = Column.fresh(name, value.type());
        input = Projections.extend(input, List.of(new Assignment(column, value)));
        return column.ref();
    }

    /** Drops the top nodes that cannot change whether there is a row. */
    private static PlanNode rowsThatExist(PlanNode query) {
        return switch (query) {
            case PlanNode.Project project -> rowsThatExist(project.input());
            case PlanNode.Sort sort -> rowsThatExist(sort.input());
            case PlanNode.Limit limit when limit.offset() == 0 && limit.count() > 0 -> rowsThatExist(limit.input());
            case PlanNode.Aggregate aggregate ->
                aggregate.keys().isEmpty() ? Projections.ONE_ROW : rowsThatExist(aggregate.input());
            default -> query;
        };
    }

    private static Expr is(Expr condition, Expr truth) {
        return Exprs.compare(Comparison.NOT_DISTINCT, condition, truth);
    }

    private static Expr isNot(Expr condition, Expr truth) {
        return Exprs.compare(Comparison.DISTINCT, condition, truth);
    }
}
