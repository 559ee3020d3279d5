package dev.sheaf.logical.builder;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.function.BatchTransform;
import dev.sheaf.exec.limit.ColumnCount;
import dev.sheaf.exec.type.Field;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.CorrelationId;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.Projections;
import dev.sheaf.logical.plan.SortKey;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * A query under construction. Immutable: each method checks its arguments and gives a new builder, and a builder may
 * be the input of any number of others. All that a plan needs travels upward inside it.
 *
 * <ul>
 *   <li>{@link #reference} makes a shared subtree. A builder with several inputs, subqueries among them, copies all
 *       but the first under fresh columns and correlation ids, rebases their ordinals, and keeps one copy of a subtree
 *       that several hold.
 *   <li>{@link #outer} gives an outer reference that names its builder, not a depth. It stays free until it is inside
 *       a subquery or a lateral join whose input has that column.
 *   <li>The order of a {@link #sort} lasts through filters, projections, limits and references.
 * </ul>
 *
 * <pre>
 * PlanBuilder big = orders.filter(isBig).reference("big", ALWAYS);   // subtrees [big]
 * PlanBuilder few = big.limit(0, 10).reference("few", ALWAYS);       // subtrees [big, few]
 * few.unionAll(big).build();                                         // subtrees [big, few], root Union(#1, #0)
 * </pre>
 */
public final class PlanBuilder {
    /** A key of {@link #sort}. */
    public record Ordering(Function<RowScope, Expr> value, boolean descending, boolean nullsFirst) {}

    private final CorrelationId rows = CorrelationId.fresh();
    private final Fragment fragment;
    private final Outputs outputs;

    /** {@code outputs} are the columns of the fragment's node, in their order. */
    PlanBuilder(Fragment fragment, Outputs outputs) {
        if (outputs.all().isEmpty()) {
            throw new SheafException(ErrorKind.INVALID, "A frame needs at least one column");
        }
        ColumnCount.check(outputs.all().size());
        this.fragment = fragment;
        this.outputs = outputs.map(each -> each.withLineage(each.lineage().then(handle(each))));
    }

    /** Continues a plan of one root. */
    public static PlanBuilder of(Plan plan) {
        Plan.Root root = plan.roots().getFirst();
        return new PlanBuilder(
                new Fragment(plan.subtrees(), root.node()),
                Outputs.of(root.names(), root.node().columns()));
    }

    /** A plan of one root. Several such plans can go into one {@link Plan#batch}, and share their subtrees there. */
    public Plan build() {
        Set<Expr.OuterRef> free = fragment.freeReferences();
        if (!free.isEmpty()) {
            throw new SheafException(
                    ErrorKind.NAME,
                    "The outer column \"" + free.iterator().next().column().name()
                            + "\" is not bound: its frame, or one that keeps the"
                            + " column, must enclose this one through a subquery or a lateral join");
        }
        Fragment copy = fragment.copy();
        return new Plan(copy.subtrees(), List.of(new Plan.Root(copy.node(), outputs.names())));
    }

    public List<Field> fields() {
        return new Plan.Root(node(), outputs.names()).fields();
    }

    /** One of these columns, for use inside a subquery or the right side of a lateral join. */
    public Expr.OuterRef outer(String name) {
        return handle(outputs.get(name));
    }

    private Expr.OuterRef handle(NamedColumn output) {
        Column column = output.column();
        return new Expr.OuterRef(rows, new Column(column.id(), output.name(), column.type()));
    }

    /** Makes these rows a shared subtree, and reads it. Builders that follow from the result all read that one. */
    public PlanBuilder reference(String name, Plan.Materialization materialization) {
        if (node() instanceof PlanNode.Reference read
                && fragment.subtrees().get(read.ordinal()).materialization() == materialization) {
            return over(node(), outputs);
        }
        RowOrder order = RowOrder.of(node());
        Fragment reader = fragment.withNode(order.node()).copy().share(name, materialization);
        Outputs read = outputs.in(reader.node());
        return new PlanBuilder(reader.withNode(order.in(reader.node()).restore(reader.node(), read.columns())), read);
    }

    /** Lets each column also go by {@code alias.name}, and by no earlier alias. */
    public PlanBuilder alias(String alias) {
        return over(node(), outputs.map(each -> new NamedColumn(alias, each.name(), each.column(), each.lineage())));
    }

    public PlanBuilder filter(Function<RowScope, Expr> condition) {
        RowScope scope = scope("a filter", RowScope.Extras.WINDOWS);
        Expr predicate = Conversions.condition(condition.apply(scope), "The condition of a filter");
        return inOrder(scope, List.of(predicate), input -> new PlanNode.Filter(input, predicate), outputs);
    }

    public PlanBuilder select(List<Item> items) {
        RowScope scope = scope("a projection", RowScope.Extras.WINDOWS);
        List<Expr> values =
                items.stream().map(item -> item.value().apply(scope)).toList();
        var projection = new Projection();
        var selected = new ArrayList<NamedColumn>();
        Map<Column, NamedColumn> inputs = outputs.byColumn();
        for (int i = 0; i < items.size(); i++) {
            selected.add(items.get(i).addTo(projection, values.get(i), inputs));
        }
        return inOrder(scope, values, projection::over, new Outputs(selected));
    }

    /** Puts an operator over the node, and sorts again if the windows or subqueries of its expressions lose an order. */
    private PlanBuilder inOrder(RowScope scope, List<Expr> values, UnaryOperator<PlanNode> operator, Outputs result) {
        boolean losesOrder = scope.hasWindows() || values.stream().anyMatch(Subqueries::occurIn);
        RowOrder order = losesOrder ? RowOrder.of(node()) : RowOrder.none(node());
        PlanNode node = order.restore(operator.apply(scope.underWindows(order.node())), result.columns());
        return new PlanBuilder(new Fragment(scope.subtrees(), node), result);
    }

    /** Replaces the column of that name in its place, or else appends one. */
    public PlanBuilder withColumn(String name, Function<RowScope, Expr> value) {
        var items = new ArrayList<>(outputs.all().stream().map(Item::of).toList());
        NamedColumn replaced = outputs.find(name);
        if (replaced != null) {
            items.set(outputs.all().indexOf(replaced), new Item(replaced.name(), name, value));
        } else {
            items.add(new Item(name, name, value));
        }
        return select(items);
    }

    public PlanBuilder drop(List<String> names) {
        List<NamedColumn> dropped = names.stream().map(outputs::get).toList();
        return select(outputs.all().stream()
                .filter(each -> !dropped.contains(each))
                .map(Item::of)
                .toList());
    }

    public PlanBuilder rename(String name, String newName) {
        NamedColumn renamed = outputs.get(name);
        return over(node(), outputs.map(each -> each.equals(renamed) ? each.named(newName) : each));
    }

    /** Gives the keys, and then the items, which hold aggregates. */
    public PlanBuilder aggregate(List<Item> keys, List<Item> items) {
        return new Aggregation(this).build(keys, items);
    }

    /** The rows that {@code operator} makes of all these columns, and whose own columns are {@code fields}. */
    public PlanBuilder transform(BatchTransform operator, List<Field> fields) {
        List<String> names =
                Relations.requireDistinct(fields.stream().map(Field::name).toList());
        List<Column> columns = fields.stream()
                .map(field -> Column.fresh(field.name(), field.type()))
                .toList();
        List<Expr> arguments = outputs.columns().stream().<Expr>map(Column::ref).toList();
        return over(new PlanNode.Transform(node(), operator, arguments, columns), Outputs.of(names, columns));
    }

    public PlanBuilder distinct() {
        return over(Relations.distinct(node()), outputs);
    }

    public PlanBuilder sort(List<Ordering> orderings) {
        if (orderings.isEmpty()) {
            throw new SheafException(ErrorKind.INVALID, "A sort needs at least one key");
        }
        RowScope scope = scope("a sort", RowScope.Extras.WINDOWS);
        Projection projection = Projection.keeping(outputs.columns());
        var keys = new LinkedHashMap<Column, SortKey>();
        for (Ordering ordering : orderings) {
            Column key = projection.columnFor("sort_key", ordering.value().apply(scope));
            keys.putIfAbsent(key, new SortKey(key, ordering.descending(), ordering.nullsFirst()));
        }
        var sort = new PlanNode.Sort(projection.over(scope.underWindows(node())), List.copyOf(keys.values()));
        return new PlanBuilder(new Fragment(scope.subtrees(), Projections.select(sort, outputs.columns())), outputs);
    }

    public PlanBuilder limit(long offset, long count) {
        if (offset < 0 || count < 0) {
            String culprit = offset < 0 ? "offset" : "limit";
            throw new SheafException(
                    ErrorKind.INVALID,
                    "The " + culprit + " must not be negative, but is " + (offset < 0 ? offset : count));
        }
        return over(new PlanNode.Limit(node(), offset, count), outputs);
    }

    public PlanBuilder join(JoinForm form, PlanBuilder right, Function<RowScope, Expr> condition) {
        return new Joining(form, this, right, false).on(condition);
    }

    /** A join that binds the outer references of {@code right} to these columns. */
    public PlanBuilder joinLateral(JoinForm form, PlanBuilder right, Function<RowScope, Expr> condition) {
        return new Joining(form, this, right, true).on(condition);
    }

    /** A join on equal values in the columns of these names, which come first in the result, once each. */
    public PlanBuilder joinUsing(JoinForm form, PlanBuilder right, List<String> names) {
        if (names.isEmpty()) {
            throw new SheafException(ErrorKind.INVALID, "A join by names needs at least one column");
        }
        return new Joining(form, this, right, false).using(names);
    }

    public PlanBuilder unionAll(PlanBuilder other) {
        return combine(other, Relations::appendToUnion);
    }

    public PlanBuilder setOperation(PlanNode.SetOperation.Kind kind, boolean all, PlanBuilder other) {
        return combine(other, (left, right) -> Relations.setOperation(kind, all, left, right));
    }

    private PlanBuilder combine(PlanBuilder other, BinaryOperator<PlanNode> operation) {
        RowScope scope = scope("a set operation", RowScope.Extras.NONE);
        PlanNode node = operation.apply(node(), scope.adopt(other.fragment.copy()));
        return new PlanBuilder(new Fragment(scope.subtrees(), node), Outputs.of(outputs.names(), node.columns()));
    }

    private PlanBuilder over(PlanNode node, Outputs result) {
        return new PlanBuilder(fragment.withNode(node), result);
    }

    RowScope scope(String operator, RowScope.Extras extras) {
        return new RowScope(fragment.subtrees(), outputs, operator, extras);
    }

    /** Names this builder in the handles of its columns. It never binds anything. */
    CorrelationId rows() {
        return rows;
    }

    Fragment fragment() {
        return fragment;
    }

    PlanNode node() {
        return fragment.node();
    }

    Outputs outputs() {
        return outputs;
    }
}
