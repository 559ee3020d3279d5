package dev.sheaf;

import dev.sheaf.database.ClientContext;
import dev.sheaf.database.Query;
import dev.sheaf.database.frame.Assembly;
import dev.sheaf.database.frame.Frame;
import dev.sheaf.database.function.UserOperator;
import dev.sheaf.database.result.Cancellation;
import dev.sheaf.database.result.TextTable;
import dev.sheaf.extension.ArrowOperator;
import dev.sheaf.logical.builder.PlanBuilder;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.PlanNode.SetOperation;
import dev.sheaf.optimizer.ExplainedPlan;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;

/**
 * A query that has not run. Immutable: each method checks its arguments, throws {@link dev.sheaf.error.SheafException}
 * for a mistake, and gives a new frame. Each execution sees the tables and settings as they are at that moment.
 */
public final class DataFrame {
    private static final int SHOWN_ROWS = 20;

    private final ClientContext database;
    private final Frame frame;

    DataFrame(ClientContext database, Query query) {
        this(Frame.of(database, query));
    }

    private DataFrame(Frame frame) {
        this.database = frame.database();
        this.frame = frame;
    }

    /** The columns of the result, given the tables as they were when this frame was made. */
    public List<Column> columns() {
        return Column.of(frame.checked().fields());
    }

    /** The types of the {@link #columns}, taken apart. */
    public List<SqlType> columnTypes() {
        return SqlType.of(frame.checked().fields());
    }

    /** This frame's column in a frame that is built on it, which tells apart the two sides of a join. */
    public Expression col(String name) {
        requireColumn(name);
        return Expressions.leaf(
                name, scope -> scope.row().column(scope.assembly().plan(frame), name));
    }

    /**
     * This frame's column inside a subquery or the right side of a lateral join. It reads the current row of the nearest
     * enclosing frame that is this one, or is built on it and keeps the column.
     */
    public Expression outer(String name) {
        requireColumn(name);
        return Expressions.leaf(name, scope -> scope.assembly().plan(frame).outer(name));
    }

    private void requireColumn(String name) {
        var _ = frame.checked().outer(name);
    }

    /** Lets each column also go by {@code alias.name}. A table starts with its name as its alias. */
    public DataFrame alias(String alias) {
        return then((plan, _) -> plan.alias(alias));
    }

    public DataFrame select(Expression... values) {
        List<Expression> items = List.of(values);
        return then((plan, assembly) -> plan.select(Expression.items(items, assembly)));
    }

    public DataFrame select(String... columns) {
        return select(cols(columns));
    }

    /** Replaces the column of that name in its place, or else appends one. */
    public DataFrame withColumn(String name, Expression value) {
        return then((plan, assembly) -> plan.withColumn(name, assembly.value(value.term())));
    }

    public DataFrame drop(String... columns) {
        List<String> names = List.of(columns);
        return then((plan, _) -> plan.drop(names));
    }

    public DataFrame rename(String column, String newName) {
        return then((plan, _) -> plan.rename(column, newName));
    }

    /** The rows for which the condition is true. */
    public DataFrame filter(Expression condition) {
        return then((plan, assembly) -> plan.filter(assembly.value(condition.term())));
    }

    /** An inner join. */
    public DataFrame join(DataFrame right, Expression condition) {
        return join(right, JoinType.INNER, condition);
    }

    /** Gives the columns of this frame, and then those of {@code right}. */
    public DataFrame join(DataFrame right, JoinType type, Expression condition) {
        return then((plan, assembly) ->
                plan.join(type.form(), assembly.plan(right.frame), assembly.value(condition.term())));
    }

    /** A join on equal values in the columns of these names, which come first in the result, once each. */
    public DataFrame joinUsing(DataFrame right, JoinType type, String... columns) {
        List<String> names = List.of(columns);
        return then((plan, assembly) -> plan.joinUsing(type.form(), assembly.plan(right.frame), names));
    }

    public DataFrame crossJoin(DataFrame right) {
        return join(right, Expressions.lit(true));
    }

    /** Pairs each row with the rows that {@code right} gives for it, through {@link #outer}. */
    public DataFrame joinLateral(DataFrame right) {
        return joinLateral(right, JoinType.INNER, Expressions.lit(true));
    }

    /** As {@link #joinLateral(DataFrame)}, for any type but {@code RIGHT} and {@code FULL}. */
    public DataFrame joinLateral(DataFrame right, JoinType type, Expression condition) {
        return then((plan, assembly) ->
                plan.joinLateral(type.form(), assembly.plan(right.frame), assembly.value(condition.term())));
    }

    public GroupedFrame groupBy(Expression... keys) {
        var grouped = new GroupedFrame(this, List.of(keys));
        if (keys.length > 0) {
            // A mistake in a key should fail here, and not in a later call.
            var _ = grouped.aggregate();
        }
        return grouped;
    }

    public GroupedFrame groupBy(String... columns) {
        return groupBy(cols(columns));
    }

    /** One row of aggregates over all rows, even if there are none. */
    public DataFrame aggregate(Expression... aggregates) {
        return new GroupedFrame(this, List.of()).aggregate(aggregates);
    }

    public DataFrame distinct() {
        return then((plan, _) -> plan.distinct());
    }

    /** The order lasts until the next join, aggregate, {@code distinct} or set operation. */
    public DataFrame sort(SortOrder... keys) {
        List<SortOrder> orders = List.of(keys);
        return then((plan, assembly) ->
                plan.sort(orders.stream().map(key -> key.in(assembly)).toList()));
    }

    /** Sorts in ascending order. */
    public DataFrame sort(String... columns) {
        return sort(Arrays.stream(cols(columns)).map(Expression::asc).toArray(SortOrder[]::new));
    }

    /** At most the first {@code count} rows. */
    public DataFrame limit(long count) {
        return then((plan, _) -> plan.limit(0, count));
    }

    /** All but the first {@code count} rows. */
    public DataFrame offset(long count) {
        return then((plan, _) -> plan.limit(count, PlanNode.Limit.ALL));
    }

    /** The distinct rows of both frames. In every set operation, columns match by position and keep these names. */
    public DataFrame union(DataFrame other) {
        return unionAll(other).distinct();
    }

    public DataFrame unionAll(DataFrame other) {
        return then((plan, assembly) -> plan.unionAll(assembly.plan(other.frame)));
    }

    public DataFrame intersect(DataFrame other) {
        return setOperation(SetOperation.Kind.INTERSECT, false, other);
    }

    public DataFrame intersectAll(DataFrame other) {
        return setOperation(SetOperation.Kind.INTERSECT, true, other);
    }

    public DataFrame except(DataFrame other) {
        return setOperation(SetOperation.Kind.EXCEPT, false, other);
    }

    public DataFrame exceptAll(DataFrame other) {
        return setOperation(SetOperation.Kind.EXCEPT, true, other);
    }

    private DataFrame setOperation(SetOperation.Kind kind, boolean all, DataFrame other) {
        return then((plan, assembly) -> plan.setOperation(kind, all, assembly.plan(other.frame)));
    }

    /**
     * The rows that the application's operators make of these. They get every row and column of this frame, and no
     * filter that follows.
     *
     * @param name what plans and errors call the step
     */
    public DataFrame transform(String name, ArrowOperator.Factory operators) {
        Objects.requireNonNull(name, "name");
        Objects.requireNonNull(operators, "operators");
        return then((plan, _) -> UserOperator.over(plan, name, operators));
    }

    /**
     * The same rows, computed once for each execution or batch, however often it uses the frame that this returns and
     * whatever {@code sharing} says. Nothing is kept from one execution to the next.
     */
    public DataFrame cache() {
        return then((plan, _) -> plan.reference("cache", Plan.Materialization.ALWAYS));
    }

    /** Starts the query and returns at once. A failure is thrown when the result is read. */
    public Result execute() {
        return execute(new Cancellation());
    }

    /** As {@link #execute()}, but the result fails if it has not been read to its end after {@code timeout}. */
    public Result execute(Duration timeout) {
        return execute(new Cancellation(timeout));
    }

    private Result execute(Cancellation cancellation) {
        return new Result(database, database.start(List.of(frame), cancellation).getFirst());
    }

    /** Prints the first 20 rows as a table, to {@code System.out} for example. */
    public void show(Appendable out) {
        show(out, SHOWN_ROWS);
    }

    /** Prints the first rows as a table, and says so if there are more. */
    public void show(Appendable out, int maxRows) {
        Result result = limit(maxRows < 0 ? maxRows : maxRows + 1L).execute();
        List<Column> columns = result.columns();
        List<Row> rows = result.toList();
        var layout = new TextTable(columns.stream().map(Column::name).toList(), _ -> 1);
        List<String[]> shown = rows.stream()
                .limit(maxRows)
                .map(row -> layout.measure(row::get, row::getString))
                .toList();
        try {
            out.append(layout.heading());
            for (String[] cells : shown) {
                out.append(layout.line(cells));
            }
            if (rows.size() > maxRows) {
                out.append("(more rows follow)\n");
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Writes the rows as {@code COPY ... TO} does, and returns their number. */
    public long write(Path location) {
        return write(location, Map.of());
    }

    /** As {@link #write(Path)}, with the options of {@code COPY}, such as {@code compression}. */
    public long write(Path location, Map<String, String> options) {
        return write(location.toAbsolutePath().toString(), options);
    }

    /** As {@link #write(Path, Map)}, for a location as SQL has it, such as {@code s3://shop/sales.parquet}. */
    public long write(String location, Map<String, String> options) {
        return database.copy(frame, location, options);
    }

    /** The plan that would run, as text for people. Its layout may change between releases. */
    public String explain() {
        return database.explain(List.of(frame), ExplainedPlan::text);
    }

    /** Runs the query, discards its rows, and gives the plan with what each operator did. */
    public String explainAnalyze() {
        return database.analyze(List.of(frame));
    }

    DataFrame then(BiFunction<PlanBuilder, Assembly, PlanBuilder> step) {
        return new DataFrame(new Frame(database, assembly -> step.apply(assembly.plan(frame), assembly)));
    }

    private static Expression[] cols(String... names) {
        return Arrays.stream(names).map(Expressions::col).toArray(Expression[]::new);
    }

    Frame frame() {
        return frame;
    }

    ClientContext database() {
        return database;
    }

    Frame queryIn(ClientContext expected) {
        if (database != expected) {
            throw new IllegalArgumentException("The frame belongs to another session");
        }
        return frame;
    }
}
