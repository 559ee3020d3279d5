package dev.sheaf.logical.plan;

import dev.sheaf.exec.type.Field;
import dev.sheaf.logical.plan.PlanNode.Aggregate;
import dev.sheaf.logical.plan.PlanNode.DependentJoin;
import dev.sheaf.logical.plan.PlanNode.Expand;
import dev.sheaf.logical.plan.PlanNode.Filter;
import dev.sheaf.logical.plan.PlanNode.Join;
import dev.sheaf.logical.plan.PlanNode.Limit;
import dev.sheaf.logical.plan.PlanNode.Project;
import dev.sheaf.logical.plan.PlanNode.Recursion;
import dev.sheaf.logical.plan.PlanNode.Reference;
import dev.sheaf.logical.plan.PlanNode.Scan;
import dev.sheaf.logical.plan.PlanNode.SetOperation;
import dev.sheaf.logical.plan.PlanNode.Sort;
import dev.sheaf.logical.plan.PlanNode.Transform;
import dev.sheaf.logical.plan.PlanNode.Union;
import dev.sheaf.logical.plan.PlanNode.Unnest;
import dev.sheaf.logical.plan.PlanNode.Values;
import dev.sheaf.logical.plan.PlanNode.Window;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * Copies a node under fresh columns and correlation ids, so that one plan can hold both. The plans of subquery
 * expressions are copied too. Outer references whose binder lies above the node stay as they are.
 *
 * <p>A {@link Reference} keeps reading the same subtree, so if the node binds an outer reference of a subtree, the
 * same copier must then copy that subtree.
 */
public final class PlanCopier {
    /** {@code columns} maps every column that the original defines to its counterpart in {@code node}. */
    public record Copy(PlanNode node, Map<Column, Column> columns) {
        public Column of(Column original) {
            return Objects.requireNonNull(columns.get(original), original.name());
        }

        /** An expression over the original's columns, as one over the copy's. */
        public Expr of(Expr original) {
            return Exprs.transformUp(
                    original,
                    part -> part instanceof Expr.ColumnRef(Column column)
                            ? of(column).ref()
                            : part);
        }
    }

    private final Map<Column, Column> columns = new LinkedHashMap<>();
    private final Map<CorrelationId, CorrelationId> binders = new HashMap<>();

    private final UnaryOperator<Column> newColumn;
    private final Supplier<CorrelationId> newBinder;

    public PlanCopier() {
        this(Column::copy, CorrelationId::fresh);
    }

    private PlanCopier(UnaryOperator<Column> newColumn, Supplier<CorrelationId> newBinder) {
        this.newColumn = newColumn;
        this.newBinder = newBinder;
    }

    /** A value that is equal for two plans only if they differ in nothing but ids: a copy whose ids count from the start. */
    public static Object canonicalForm(Plan plan) {
        var ids = new AtomicLong();
        var copier = new PlanCopier(
                column -> new Column(ids.decrementAndGet(), column.name(), column.type()),
                () -> new CorrelationId(ids.decrementAndGet()));
        Plan copy = plan.mapNodes(copier::node);
        // Columns are equal by their ids alone.
        var fields = new ArrayList<Field>();
        copier.columns.keySet().forEach(column -> fields.add(new Field(column.name(), column.type())));
        return List.of(copy, fields);
    }

    public static Copy copy(PlanNode node) {
        var copier = new PlanCopier();
        return new Copy(copier.node(node), Collections.unmodifiableMap(copier.columns));
    }

    public boolean hasCopiedBinders() {
        return !binders.isEmpty();
    }

    public boolean hasCopiedBinderOf(Expr.OuterRef reference) {
        return binders.containsKey(reference.correlation());
    }

    /** Copies one more node. Its outer references follow the binders that this copier has already copied. */
    public PlanNode node(PlanNode node) {
        return switch (node) {
            case Scan scan -> new Scan(scan.table(), scan.fields(), columns(scan.columns()));
            case Values values -> new Values(columns(values.columns()), rows(values.rows()));
            case Reference reference -> new Reference(reference.ordinal(), columns(reference.columns()));
            case Filter filter -> new Filter(node(filter.input()), expr(filter.predicate()));
            case Project project -> new Project(node(project.input()), assignments(project.assignments()));
            case Aggregate(PlanNode input, List<Column> keys, List<AggregateCall> calls) ->
                new Aggregate(node(input), columns(keys), Rewrites.map(calls, this::call));
            case Expand expand ->
                new Expand(node(expand.input()), columns(expand.columns()), rows(expand.projections()));
            case Join(JoinKind kind, PlanNode left, PlanNode right, Expr condition) ->
                new Join(kind(kind), node(left), node(right), expr(condition));
            case DependentJoin(JoinKind kind, CorrelationId id, PlanNode left, PlanNode right, Expr condition) ->
                new DependentJoin(kind(kind), bind(id), node(left), node(right), expr(condition));
            case Window window ->
                new Window(
                        node(window.input()),
                        columns(window.partitionBy()),
                        keys(window.orderBy()),
                        Rewrites.map(
                                window.calls(),
                                call -> call.mapExpressions(this::expr).defining(column(call.column()))));
            case Unnest unnest ->
                new Unnest(
                        node(unnest.input()),
                        assignments(unnest.elements()),
                        column(unnest.position()),
                        unnest.padsEmpty());
            case Transform each ->
                new Transform(
                        node(each.input()),
                        each.operator(),
                        Rewrites.map(each.arguments(), this::expr),
                        columns(each.columns()));
            case Sort sort -> new Sort(node(sort.input()), keys(sort.keys()));
            case Limit limit -> new Limit(node(limit.input()), limit.offset(), limit.count());
            case Union union -> new Union(Rewrites.map(union.inputs(), this::node), columns(union.columns()));
            case Recursion(List<PlanNode> inputs, Plan step, boolean distinct, List<Column> defined) ->
                new Recursion(Rewrites.map(inputs, this::node), step, distinct, columns(defined));
            case SetOperation set -> new SetOperation(set.kind(), set.all(), node(set.left()), node(set.right()));
        };
    }

    private Expr expr(Expr expr) {
        return Exprs.transformUp(expr, part -> switch (part) {
            case Expr.ColumnRef(Column column) -> column(column).ref();
            case Expr.OuterRef(CorrelationId id, Column column) -> {
                CorrelationId binder = binders.get(id);
                yield binder == null ? part : new Expr.OuterRef(binder, column(column));
            }
            case Expr.Subquery sub ->
                new Expr.Subquery(
                        sub.form(), bind(sub.correlation()), node(sub.query()), sub.operands(), sub.comparison());
            case Expr.Literal _, Expr.Call _ -> part;
        });
    }

    /** Must come before the copy of the plan that refers to {@code binder}. */
    private CorrelationId bind(CorrelationId binder) {
        return binders.computeIfAbsent(binder, _ -> newBinder.get());
    }

    private Column column(Column column) {
        return columns.computeIfAbsent(column, newColumn);
    }

    private List<Column> columns(List<Column> originals) {
        return Rewrites.map(originals, this::column);
    }

    private List<Assignment> assignments(List<Assignment> originals) {
        return Rewrites.map(originals, each -> new Assignment(column(each.column()), expr(each.value())));
    }

    private List<List<Expr>> rows(List<List<Expr>> rows) {
        return Rewrites.map(rows, row -> Rewrites.map(row, this::expr));
    }

    private List<SortKey> keys(List<SortKey> keys) {
        return Rewrites.map(keys, key -> new SortKey(column(key.column()), key.descending(), key.nullsFirst()));
    }

    private AggregateCall call(AggregateCall call) {
        return call.mapExpressions(this::expr).defining(column(call.column()));
    }

    private JoinKind kind(JoinKind kind) {
        return kind instanceof JoinKind.Mark(Column mark, Expr test)
                ? new JoinKind.Mark(column(mark), expr(test))
                : kind;
    }
}
