package dev.sheaf.streams;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.logical.builder.Relations;
import dev.sheaf.logical.catalog.Table;
import dev.sheaf.logical.plan.AggregateCall;
import dev.sheaf.logical.plan.Assignment;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.Nodes;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.PlanNode.Aggregate;
import dev.sheaf.logical.plan.Projections;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A summary's query, cut at its aggregate into the ordinary plans that keep it up and read it. What is kept are rows of
 * {@link #states}: a window's end, the keys, and the columns of each call's partial state. A group may have several.
 *
 * <pre>
 * update: merge by window(Union(partial states by grain(new rows), open states))
 * read:   what stood above the aggregate(merge and finish(states of some windows))
 * </pre>
 *
 * The grain is the finest window of a run. Summaries with the same keys thus have the same lower aggregate but for its
 * calls, and the sharing search can compute that once for all of them.
 */
final class SummaryQuery {
    private static final String WINDOW_END = "window_end";

    private final Plan.Root root;
    private final Aggregate aggregate;
    private final PlanNode.Scan scan;
    private final Layout stream;
    private final Layout states;

    /** Refuses whatever cannot be kept up by merging. The scan in {@code query} reads {@link EstimatedRows}. */
    SummaryQuery(String name, Plan query) {
        root = query.roots().getFirst();
        PlanNode top = skipRowwise(root.node());
        if (!(top instanceof Aggregate found)) {
            throw top instanceof PlanNode.Scan
                    ? new SheafException(ErrorKind.INVALID, "A summary needs an aggregate function or a GROUP BY")
                    : unsupported(describe(top));
        }
        aggregate = found;
        PlanNode source = skipRowwise(aggregate.input());
        if (!(source instanceof PlanNode.Scan read)) {
            throw unsupported(describe(source));
        }
        if (!(read.table() instanceof EstimatedRows rows)) {
            throw notAStream(read.table().name());
        }
        scan = read;
        stream = rows.layout();
        Nodes.forEach(root.node(), node -> Nodes.expressions(node).forEach(SummaryQuery::requireRepeatable));
        Relations.requireDistinct(names());
        var fields = new ArrayList<>(List.of(new Field(WINDOW_END, stream.timeType())));
        aggregate.keys().forEach(key -> fields.add(new Field(key.name(), key.type())));
        for (AggregateCall call : aggregate.calls()) {
            if (call.distinct() && !call.function().ignoresDuplicates()) {
                throw unsupported(call.function().name() + "(DISTINCT ...), whose results do not merge,");
            }
            stateTypes(call)
                    .forEach(type -> fields.add(new Field(call.function().name() + "_state", type)));
        }
        for (Field field : fields) {
            if (!field.type().equals(field.type().portable())) {
                throw unsupported("An ENUM or a collation");
            }
        }
        states = new Layout(name, List.copyOf(fields), 0);
    }

    private static PlanNode skipRowwise(PlanNode node) {
        boolean isRowwise =
                node instanceof PlanNode.Project || node instanceof PlanNode.Filter || node instanceof PlanNode.Unnest;
        return isRowwise ? skipRowwise(Nodes.inputs(node).getFirst()) : node;
    }

    private static void requireRepeatable(Expr expr) {
        if (Exprs.anyMatch(expr, Expr.Subquery.class::isInstance)) {
            throw unsupported("A subquery");
        }
        if (Exprs.isVolatile(expr)) {
            throw unsupported("A volatile function");
        }
    }

    private static String describe(PlanNode node) {
        return switch (node) {
            case PlanNode.Join _, PlanNode.DependentJoin _ -> "A join";
            case PlanNode.Sort _ -> "ORDER BY";
            case PlanNode.Limit _ -> "LIMIT";
            case PlanNode.Window _ -> "A window function";
            case PlanNode.Reference _, PlanNode.Recursion _ -> "WITH";
            case PlanNode.Transform transform ->
                "The operator " + transform.operator().name();
            case PlanNode.Expand _ -> "A grouping set";
            case Aggregate _ -> "A second aggregation or DISTINCT";
            case PlanNode.Values _ -> "A query that reads no stream";
            default -> "A set operation or grouping set";
        };
    }

    private static SheafException unsupported(String what) {
        return new SheafException(ErrorKind.UNSUPPORTED, what + " is not supported in a summary");
    }

    static SheafException notAStream(String name) {
        return new SheafException(ErrorKind.INVALID, "A summary must read a stream, and " + name + " is not one");
    }

    private static List<DataType> stateTypes(AggregateCall call) {
        return call.function().stateTypes(call.site());
    }

    Layout stream() {
        return stream;
    }

    Layout states() {
        return states;
    }

    private List<String> names() {
        return Stream.concat(Stream.of(WINDOW_END), root.names().stream()).toList();
    }

    /** The bare aggregate over some rows of the stream, for estimates. */
    Plan aggregateOver(Table rows) {
        PlanNode node = Nodes.transformUp(
                aggregate,
                each -> each instanceof PlanNode.Scan ? new PlanNode.Scan(rows, scan.fields(), scan.columns()) : each);
        return new Plan(
                List.of(),
                List.of(new Plan.Root(
                        node, node.columns().stream().map(Column::name).toList())));
    }

    /**
     * One row of states for each group of {@code rows} and of {@code open}.
     *
     * @param after rows up to this time are left out
     * @param grain whose width divides that of {@code windows}
     */
    Plan update(PlanNode rows, long after, TumblingWindows grain, TumblingWindows windows, Table open) {
        PlanNode fresh = partialStates(rows, after, grain);
        if (grain.equals(windows) && open.rowCount() == 0) {
            return states.planOf(fresh);
        }
        List<Expr> values =
                new ArrayList<>(fresh.columns().stream().map(Column::ref).toList());
        values.set(0, windows.endOf(values.getFirst()));
        PlanNode all = new PlanNode.Project(fresh, Projections.assign(Layout.freshColumns(states.fields()), values));
        if (open.rowCount() > 0) {
            all = new PlanNode.Union(List.of(all, states.read(List.of(open))), Layout.freshColumns(states.fields()));
        }
        return states.planOf(new Aggregate(all, keysOf(all), stateColumns(merges(all))));
    }

    private PlanNode partialStates(PlanNode rows, long after, TumblingWindows grain) {
        Column time = Column.fresh("time", stream.timeType());
        Expr scanned = scan.columns().get(stream.timeField()).ref();
        PlanNode source =
                Projections.extend(Projections.rename(rows, scan.columns()), List.of(new Assignment(time, scanned)));
        if (after != TumblingWindows.NEVER) {
            source = new PlanNode.Filter(source, compare(Comparison.GREATER, time, after));
        }
        Column end = Column.fresh(WINDOW_END, time.type());
        PlanNode input = Projections.extend(
                carry(time, aggregate.input(), source), List.of(new Assignment(end, grain.endOf(time.ref()))));
        return new Aggregate(
                input,
                Stream.concat(Stream.of(end), aggregate.keys().stream()).toList(),
                stateColumns(aggregate.calls()));
    }

    /** The summary's rows for the windows that end after {@code after} and by {@code through}. */
    Plan read(Table kept, long after, long through) {
        List<Column> columns = new ArrayList<>(Layout.freshColumns(states.fields()));
        IntStream.range(0, aggregate.keys().size())
                .forEach(i -> columns.set(1 + i, aggregate.keys().get(i)));
        Column end = columns.getFirst();
        var bounds = new ArrayList<>(List.of(
                through == TumblingWindows.NEVER ? Exprs.FALSE : compare(Comparison.LESS_OR_EQUAL, end, through)));
        if (after != TumblingWindows.NEVER) {
            bounds.add(compare(Comparison.GREATER, end, after));
        }
        PlanNode closed = Projections.filter(Projections.rename(states.read(List.of(kept)), columns), bounds);
        PlanNode top = carry(end, root.node(), new Aggregate(closed, keysOf(closed), merges(closed)));
        List<Column> output =
                Stream.concat(Stream.of(end), root.node().columns().stream()).toList();
        return new Plan(List.of(), List.of(new Plan.Root(Projections.select(top, output), names())));
    }

    private Expr compare(Comparison comparison, Column time, long ticks) {
        return Exprs.compare(comparison, time.ref(), new Expr.Literal(stream.time(ticks)));
    }

    /** The row-wise operators from {@code top} down, over {@code source} instead, and passing {@code column} up. */
    private static PlanNode carry(Column column, PlanNode top, PlanNode source) {
        return switch (top) {
            case PlanNode.Project project ->
                new PlanNode.Project(
                        carry(column, project.input(), source),
                        Stream.concat(project.assignments().stream(), Stream.of(Assignment.passing(column)))
                                .toList());
            case PlanNode.Filter _, PlanNode.Unnest _ -> Nodes.mapInputs(top, input -> carry(column, input, source));
            default -> source;
        };
    }

    private List<Column> keysOf(PlanNode stateRows) {
        return stateRows.columns().subList(0, 1 + aggregate.keys().size());
    }

    /** For each call, one that defines the same column from its states. */
    private List<AggregateCall> merges(PlanNode stateRows) {
        Iterator<Column> columns =
                stateRows.columns().listIterator(1 + aggregate.keys().size());
        var merges = new ArrayList<AggregateCall>();
        for (AggregateCall call : aggregate.calls()) {
            merges.add(call.merging(
                    stateTypes(call).stream().map(_ -> columns.next()).toList()));
        }
        return merges;
    }

    /** For each call, those that give the columns of its state. */
    private static List<AggregateCall> stateColumns(List<AggregateCall> calls) {
        return calls.stream().flatMap(call -> call.states().stream()).toList();
    }
}
