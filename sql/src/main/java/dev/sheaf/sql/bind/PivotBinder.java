package dev.sheaf.sql.bind;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.logical.builder.Calls;
import dev.sheaf.logical.builder.Conversions;
import dev.sheaf.logical.builder.Predicates;
import dev.sheaf.logical.builder.Projection;
import dev.sheaf.logical.builder.Subqueries;
import dev.sheaf.logical.builder.Unnests;
import dev.sheaf.logical.plan.AggregateCall;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.Projections;
import dev.sheaf.sql.parser.SqlParser.ExpressionContext;
import dev.sheaf.sql.parser.SqlParser.PivotClauseContext;
import dev.sheaf.sql.parser.SqlParser.PivotContext;
import dev.sheaf.sql.parser.SqlParser.PivotRowsContext;
import dev.sheaf.sql.parser.SqlParser.SelectItemContext;
import dev.sheaf.sql.parser.SqlParser.SelectItemsContext;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Binds PIVOT as two aggregates. The first computes each cell as a row, and the second only gathers the cells of a row, so
 * that an input row costs the same however many columns there are. {@code PIVOT t ON k USING sum(x) GROUP BY g} becomes:
 *
 * <pre>
 * SELECT g, any_value(s) FILTER (k = 'a') AS a, any_value(s) FILTER (k = 'b') AS b
 * FROM (SELECT g, k, sum(x) AS s FROM t GROUP BY g, k) GROUP BY g
 * </pre>
 */
final class PivotBinder {
    /** An item of USING, over the columns of the aggregates. {@code suffix} follows the heading in its columns' names. */
    private record Measure(String name, String suffix, Expr value) {}

    /** A combination of the keys' headings, and the conditions that its cells meet. */
    private record Slice(List<String> names, List<Expr> conditions) {}

    private final FromItem source;
    private final Scope scope;
    private final Calls calls;
    private final Projection inputs;
    private final Projection outputs = new Projection();
    private final List<String> names = new ArrayList<>();

    PivotBinder(Environment environment, FromItem source) {
        this.source = source;
        this.scope = Scope.of(environment, source.namespace(), Clause.PIVOT);
        this.calls = environment.binding().calls();
        this.inputs = Projection.keeping(source.node().columns());
    }

    Plan.Root bind(PivotContext syntax) {
        List<PivotKey> keys = syntax.pivotKey().stream()
                .map(key -> PivotKey.bind(key.operation(), key.pivotList(), source.node(), scope))
                .toList();
        return bind(keys, syntax.selectItems(), syntax.pivotRows());
    }

    Plan.Root bind(PivotClauseContext syntax) {
        List<PivotKey> keys = IntStream.range(0, syntax.operation().size())
                .mapToObj(i -> PivotKey.bind(syntax.operation(i), syntax.pivotList(i), source.node(), scope))
                .toList();
        return bind(keys, syntax.selectItems(), syntax.pivotRows());
    }

    private Plan.Root bind(
            List<PivotKey> keys, @Nullable SelectItemsContext using, @Nullable PivotRowsContext groupBy) {
        List<Measure> measures = using != null ? measures(using) : keys.isEmpty() ? List.of() : List.of(countOfRows());
        requireFewColumns(keys, measures.size());
        List<AggregateCall> aggregates = scope.grouping().aggregates();
        List<Column> rowKeys =
                addRowKeys(groupBy != null ? written(groupBy) : keys.isEmpty() ? List.of() : unused(keys, aggregates));
        PlanNode node;
        if (keys.isEmpty()) {
            measures.forEach(measure -> addOutput(measure.name(), measure.value()));
            node = new PlanNode.Aggregate(inputs.over(source.node()), rowKeys, aggregates);
        } else {
            List<Column> keyColumns = keys.stream()
                    .map(key -> inputs.columnFor("pivot_key", key.value()))
                    .toList();
            node = gather(
                    cells(rowKeys, keys, keyColumns, aggregates),
                    rowKeys,
                    slices(keys, keyColumns),
                    aggregates,
                    measures);
        }
        if (names.isEmpty()) {
            throw Errors.invalid("PIVOT gives no columns: it found no values, and has no column to group by");
        }
        return new Plan.Root(outputs.over(node), FromItem.distinctNames(names));
    }

    private List<Measure> measures(SelectItemsContext using) {
        var measures = new ArrayList<Measure>();
        for (SelectItemContext written : using.selectItem()) {
            List<SelectList.Item> items = SelectList.itemsOf(written, scope.in(Clause.PIVOT_MEASURE));
            boolean isNamed = using.selectItem().size() > 1 || items.size() > 1 || SelectList.aliasOf(written) != null;
            for (SelectList.Item item : items) {
                Set<Column> read = Exprs.columns(item.value());
                if (read.isEmpty()
                        || !read.stream().allMatch(scope.grouping()::isAggregate)
                        || Subqueries.occurIn(item.value())) {
                    throw Errors.invalid("PIVOT needs an aggregate, with no column or subquery outside it, not "
                            + SelectList.describe(written));
                }
                measures.add(new Measure(item.name(), isNamed ? "_" + item.name() : "", item.value()));
            }
        }
        return measures;
    }

    private Measure countOfRows() {
        AggregateCall count = calls.aggregate("count", List.of(), false, Exprs.TRUE);
        return new Measure(
                "count(*)", "", scope.grouping().addAggregate("count(*)", count).ref());
    }

    private static void requireFewColumns(List<PivotKey> keys, int measures) {
        double columns = keys.stream()
                .mapToDouble(key -> Math.max(1, key.headings().size()))
                .reduce(measures, (a, b) -> a * b);
        if (columns > PivotKey.MAX_COLUMNS) {
            throw new SheafException(
                    ErrorKind.RESOURCE,
                    "PIVOT would make more than " + PivotKey.MAX_COLUMNS
                            + " columns, which is the limit; list the wanted values with IN");
        }
    }

    private List<SelectList.Item> written(PivotRowsContext groupBy) {
        var items = new ArrayList<SelectList.Item>();
        for (ExpressionContext key : groupBy.expressions().expression()) {
            Ordering.rejectConstant(key, "GROUP BY");
            items.addAll(SelectList.itemsOf(key, null, scope.in(Clause.GROUP_BY)));
        }
        return items;
    }

    /** Without GROUP BY, the columns that PIVOT does not read tell the rows apart. */
    private List<SelectList.Item> unused(List<PivotKey> keys, List<AggregateCall> aggregates) {
        var reads = new ColumnReads(scope.binding().subtrees());
        keys.forEach(key -> reads.add(key.value()));
        for (AggregateCall call : aggregates) {
            call.arguments().forEach(reads::add);
            reads.add(call.filter());
        }
        return SelectList.of(source.namespace()).items().stream()
                .filter(item -> Collections.disjoint(reads.inputs(), Exprs.columns(item.value())))
                .toList();
    }

    private List<Column> addRowKeys(List<SelectList.Item> items) {
        var columns = new LinkedHashSet<Column>();
        for (SelectList.Item item : items) {
            if (Unnests.occurIn(item.value())) {
                throw NestedBinder.misplacedUnnest(Clause.PIVOT);
            }
            Column column = inputs.columnFor(item.name(), item.value());
            columns.add(column);
            addOutput(item.name(), column.ref());
        }
        return List.copyOf(columns);
    }

    private void addOutput(String name, Expr value) {
        names.add(name);
        outputs.add(name, value);
    }

    /** A row with an unlisted value keeps its group alive, but no aggregate sees it, since one might fail on it. */
    private PlanNode cells(
            List<Column> rowKeys, List<PivotKey> keys, List<Column> columns, List<AggregateCall> aggregates) {
        var listed = new ArrayList<Expr>();
        var guards = new ArrayList<Expr>();
        for (int i = 0; i < keys.size(); i++) {
            switch (keys.get(i).origin()) {
                case LIST -> listed.add(keys.get(i).isListed(columns.get(i)));
                case CHANGING_DATA -> guards.add(failIfNew(keys.get(i), columns.get(i)));
                case DATA -> {}
            }
            if (keys.get(i).origin() != PivotKey.Origin.LIST) {
                listed.add(Exprs.not(Exprs.isNull(columns.get(i).ref())));
            }
        }
        List<AggregateCall> filtered = aggregates.stream()
                .map(call ->
                        canFail(call) ? call.withFilter(Exprs.and(List.of(Exprs.and(listed), call.filter()))) : call)
                .toList();
        List<Column> cellKeys =
                Stream.concat(rowKeys.stream(), columns.stream()).distinct().toList();
        return Projections.filter(new PlanNode.Aggregate(inputs.over(source.node()), cellKeys, filtered), guards);
    }

    private static boolean canFail(AggregateCall call) {
        return call.function().canFail(call.site())
                || Exprs.canFail(call.filter())
                || call.arguments().stream().anyMatch(Exprs::canFail);
    }

    private Expr failIfNew(PivotKey key, Column column) {
        Expr failure = calls.scalar(
                "error",
                Literals.text(
                        "The rows of PIVOT changed after its columns were chosen; store them in a table, or list the values with IN"));
        Expr isKnown = Exprs.or(List.of(Exprs.isNull(column.ref()), key.isListed(column)));
        return Exprs.when(isKnown, Exprs.TRUE, Conversions.cast(failure, DataType.BOOLEAN));
    }

    /** The last key varies fastest. */
    private static List<Slice> slices(List<PivotKey> keys, List<Column> columns) {
        List<Slice> slices = List.of(new Slice(List.of(), List.of()));
        for (int i = 0; i < keys.size(); i++) {
            var longer = new ArrayList<Slice>();
            for (Slice slice : slices) {
                for (PivotKey.Heading heading : keys.get(i).headings()) {
                    Expr key = columns.get(i).ref();
                    Expr condition = heading.value().isNull()
                            ? Exprs.isNull(key)
                            : Predicates.compare(Comparison.EQUAL, key, new Expr.Literal(heading.value()));
                    longer.add(new Slice(append(slice.names(), heading.name()), append(slice.conditions(), condition)));
                }
            }
            slices = longer;
        }
        return slices;
    }

    private static <T> List<T> append(List<T> list, T last) {
        return Stream.concat(list.stream(), Stream.of(last)).toList();
    }

    private PlanNode gather(
            PlanNode cells,
            List<Column> rowKeys,
            List<Slice> slices,
            List<AggregateCall> aggregates,
            List<Measure> measures) {
        var picks = new ArrayList<AggregateCall>();
        for (Slice slice : slices) {
            var picked = new HashMap<Column, Expr>();
            for (AggregateCall aggregate : aggregates) {
                AggregateCall pick = calls.aggregate(
                        "any_value", List.of(aggregate.column().ref()), false, Exprs.and(slice.conditions()));
                picks.add(pick);
                picked.put(aggregate.column(), aggregate.orEmptyResult(pick.column()));
            }
            for (Measure measure : measures) {
                addOutput(
                        String.join("_", slice.names()) + measure.suffix(), Exprs.substitute(measure.value(), picked));
            }
        }
        return new PlanNode.Aggregate(cells, rowKeys, List.copyOf(picks));
    }
}
