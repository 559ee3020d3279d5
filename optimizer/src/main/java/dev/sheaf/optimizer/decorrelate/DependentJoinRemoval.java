package dev.sheaf.optimizer.decorrelate;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.logical.plan.Assignment;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.CorrelationId;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.JoinKind;
import dev.sheaf.logical.plan.JoinKind.Plain;
import dev.sheaf.logical.plan.Nodes;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.PlanNode.Join;
import dev.sheaf.logical.plan.Projections;
import dev.sheaf.optimizer.decorrelate.PullUp.Lifted;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Turns one dependent join, whose left input is uncorrelated, into an ordinary one. It lifts what it can into the join
 * ({@link PullUp}), keys the rest by inner columns where that is possible ({@link Substitution}), and only otherwise
 * reads the left input a second time, for its distinct values ({@link DomainPushdown}).
 */
final class DependentJoinRemoval {
    /** Two uncorrelated inputs, and the conjuncts that pair each left row with the right rows computed for it. */
    private record Inputs(PlanNode left, PlanNode right, List<Expr> pairing) {}

    private final PlanNode.DependentJoin join;
    private final CorrelationId binder;
    private final Correlations correlations;
    /** The leading conjuncts that read only the left row. The right input is not computed for a row that fails them. */
    private final List<Expr> guards;

    DependentJoinRemoval(PlanNode.DependentJoin join, Correlations correlations) {
        this.join = join;
        this.binder = join.correlation();
        this.correlations = correlations;
        var leftColumns = new HashSet<>(join.left().columns());
        guards = Exprs.conjuncts(join.condition()).stream()
                .takeWhile(conjunct -> Exprs.isSafe(conjunct) && leftColumns.containsAll(Exprs.columns(conjunct)))
                .toList();
    }

    static SheafException lateralFullJoin() {
        return new SheafException(ErrorKind.INVALID, "The right side of a FULL JOIN cannot refer to its left side");
    }

    PlanNode toJoin() {
        if (!correlations.reads(join.right(), binder)) {
            return new Join(join.kind(), join.left(), join.right(), join.condition());
        }
        if (join.kind() == Plain.FULL) {
            throw lateralFullJoin();
        }
        Lifted lifted = new PullUp(binder, correlations).lift(join.right());
        PlanNode rest = lifted.node();
        boolean correlated = correlations.reads(rest, binder);
        boolean repeatable = !Exprs.isVolatile(condition(lifted, List.of()));
        if (repeatable && rest.equals(Projections.ONE_ROW)) {
            return extendLeftRows(join.left(), lifted);
        }
        if (rest instanceof PlanNode.Unnest unnest && canUnnestLeftRows(unnest, lifted)) {
            return unnestLeftRows(unnest, lifted);
        }
        if (!correlated) {
            return assemble(new Inputs(join.left(), rest, List.of()), lifted);
        }
        if (repeatable && PullUp.isGlobalAggregate(rest)) {
            return joinGlobalAggregate((PlanNode.Aggregate) rest, lifted);
        }
        // With a domain nothing is lifted: the correlated filters are what joins the domain to the inner rows.
        return withoutDomain(rest, pushdown -> pushdown.push(rest))
                .map(inputs -> assemble(inputs, lifted))
                .orElseGet(() -> assemble(
                        withDomain(join.right(), pushdown -> pushdown.push(join.right())),
                        Lifted.nothing(join.right())));
    }

    private boolean canUnnestLeftRows(PlanNode.Unnest unnest, Lifted lifted) {
        boolean keepsEveryElement =
                lifted.values().isEmpty() && condition(lifted, List.of()).equals(Exprs.TRUE);
        return unnest.input().equals(Projections.ONE_ROW)
                && !unnest.padsEmpty()
                && (join.kind() == Plain.INNER || (join.kind() == Plain.LEFT && keepsEveryElement));
    }

    /** {@code FROM t, unnest(t.list)} needs no join: the left rows stream through the unnesting. */
    private PlanNode unnestLeftRows(PlanNode.Unnest unnest, Lifted lifted) {
        PlanNode rows = new PlanNode.Unnest(
                Projections.filter(join.left(), guards),
                unnest.elements(),
                unnest.position(),
                join.kind() == Plain.LEFT);
        PlanNode unnested = Nodes.mapExpressions(rows, list -> OuterDomain.readOuterRow(list, binder));
        var values = new HashMap<Column, Expr>();
        join.right().columns().forEach(column -> values.put(column, resolve(column.ref(), lifted)));
        PlanNode matching = Projections.filter(unnested, Exprs.conjuncts(condition(lifted, List.of())));
        return Projections.select(matching, join.columns(), values);
    }

    /** The left input itself restores the outer values for which the aggregate has no group. */
    private PlanNode joinGlobalAggregate(PlanNode.Aggregate aggregate, Lifted lifted) {
        var global = new GlobalAggregate(aggregate);
        Function<DomainPushdown, Keyed> group = pushdown -> pushdown.groups(global.renamed());
        Inputs inputs = withoutDomain(aggregate, group).orElseGet(() -> withDomain(aggregate, group));
        var values = new HashMap<>(global.results());
        lifted.values().forEach((column, value) -> values.put(column, Exprs.substitute(value, global.results())));
        List<Expr> predicates = lifted.predicates().stream()
                .map(predicate -> Exprs.substitute(predicate, global.results()))
                .toList();
        var joined = new Join(Plain.LEFT, inputs.left(), inputs.right(), Exprs.and(inputs.pairing()));
        return extendLeftRows(joined, new Lifted(aggregate, predicates, values));
    }

    private Optional<Inputs> withoutDomain(PlanNode right, Function<DomainPushdown, Keyed> push) {
        var substitution = new Substitution(right, binder, correlations);
        return substitution.attempt(push).map(keyed -> pair(join.left(), keyed, substitution.values()));
    }

    private Inputs withDomain(PlanNode right, Function<DomainPushdown, Keyed> push) {
        var values = new ArrayList<>(correlations.outerValues(right));
        List<Assignment> forms = values.stream()
                .filter(value -> OuterDomain.hasTwoForms(value.type()))
                .map(value -> OuterDomain.formOf(OuterDomain.readOuterRow(value, binder)))
                .toList();
        forms.forEach(form -> values.add(new Expr.OuterRef(binder, form.column())));
        List<Column> columns =
                values.stream().map(value -> ((Expr.OuterRef) value).column()).toList();
        var outer = new OuterRows(Projections.extend(join.left(), forms), columns, Exprs.and(guards), correlations);
        var domain = new OuterDomain(binder, values, outer::distinctValues);
        Keyed keyed = push.apply(new DomainPushdown(domain, correlations, (_, _) -> Optional.empty()));
        return pair(outer.left(), keyed, values);
    }

    private Inputs pair(PlanNode left, Keyed right, List<Expr> values) {
        List<Expr> leftKeys = values.stream()
                .map(value -> OuterDomain.readOuterRow(value, binder))
                .toList();
        return new Inputs(left, right.node(), right.matching(leftKeys));
    }

    private PlanNode assemble(Inputs inputs, Lifted lifted) {
        boolean padsWithNulls = join.kind() == Plain.LEFT || join.kind() == Plain.SINGLE;
        Column matched = Column.fresh("matched", DataType.BOOLEAN);
        var rightColumns = new HashSet<>(inputs.right().columns());
        var values = new HashMap<Column, Expr>();
        boolean readsMatched = false;
        for (Column column : join.right().columns()) {
            Expr value = resolve(column.ref(), lifted);
            if (padsWithNulls && !(value instanceof Expr.ColumnRef(Column source) && rightColumns.contains(source))) {
                value = Exprs.when(matched.ref(), value);
                readsMatched = true;
            }
            values.put(column, value);
        }
        PlanNode right = readsMatched
                ? Projections.extend(inputs.right(), List.of(new Assignment(matched, Exprs.TRUE)))
                : inputs.right();
        JoinKind kind = join.kind().mapExpressions(test -> resolve(test, lifted));
        var joined = new Join(kind, inputs.left(), right, condition(lifted, inputs.pairing()));
        return Projections.select(joined, join.columns(), values);
    }

    /** For a right input of at most one row, which {@code lifted} computes from each row of {@code rows}. */
    private PlanNode extendLeftRows(PlanNode rows, Lifted lifted) {
        Expr matches = condition(lifted, List.of());
        var values = new HashMap<Column, Expr>();
        Expr required = Exprs.TRUE;
        if (join.kind() instanceof JoinKind.Mark(Column mark, Expr test)) {
            values.put(mark, Exprs.when(matches, resolve(test, lifted), Exprs.FALSE));
        } else if (join.kind() == Plain.ANTI) {
            required = Exprs.compare(Comparison.DISTINCT, matches, Exprs.TRUE);
        } else if (join.kind() == Plain.INNER || join.kind() == Plain.SEMI) {
            required = matches;
        }
        Expr present = join.kind() == Plain.INNER ? Exprs.TRUE : matches;
        for (Column column : join.right().columns()) {
            values.put(column, Exprs.when(present, resolve(column.ref(), lifted)));
        }
        return Projections.select(Projections.filter(rows, Exprs.conjuncts(required)), join.columns(), values);
    }

    /** In the order in which the query as written applies them, since a later conjunct may fail. */
    private Expr condition(Lifted lifted, List<Expr> pairing) {
        var conjuncts = new ArrayList<>(guards);
        conjuncts.addAll(pairing);
        conjuncts.addAll(lifted.predicates());
        Exprs.conjuncts(join.condition()).stream().skip(guards.size()).forEach(conjuncts::add);
        return resolve(Exprs.and(conjuncts), lifted);
    }

    private Expr resolve(Expr expr, Lifted lifted) {
        return OuterDomain.readOuterRow(Exprs.substitute(expr, lifted.values()), binder);
    }
}
