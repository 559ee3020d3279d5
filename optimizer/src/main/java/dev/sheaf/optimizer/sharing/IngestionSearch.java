package dev.sheaf.optimizer.sharing;

import dev.sheaf.logical.catalog.Table;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.optimizer.cost.Estimator;
import dev.sheaf.optimizer.sharing.ExactSelection.Option;
import dev.sheaf.optimizer.sharing.ExactSelection.Piece;
import dev.sheaf.physical.scan.ScanProvider;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * Decides which summaries of a stream share a scan. It is the shared-scan rule with a frequency for each reader: every
 * refresh window offers a scan at its cadence, and a wider window may join one by staying open between its executions.
 * Summaries of one refresh window move together.
 *
 * <p>With 6 rows a second and windows of 10 and 60 seconds, the separate scans read 60 rows every 10 seconds and 360
 * every 60, which is 12 rows a second. The shared one reads 6 a second, and pays for the wider summary's open window.
 */
public final class IngestionSearch {
    /** What a sketch, or any state that keeps values, is taken to stop growing at. */
    private static final double MOST_STATE_BYTES = 4096;

    /** A summary. {@code aggregate} gives its query over some rows of the stream, with an aggregate at the top. */
    public record Reader(Duration window, Function<Table, Plan> aggregate) {}

    /**
     * What is known of the stream.
     *
     * @param scope the rows that arrive in a span of time, as a table that has only estimates
     * @param holdsRows whether raw rows are in memory only until every run has read them
     */
    public record Arrivals(Function<Duration, Table> scope, boolean holdsRows) {}

    /** A plan, and its cost as the search saw it. */
    public record Outcome(IngestionPlan plan, double objective) {}

    /** What one summary needs of one second's rows, and the groups and the bytes of its half-filled window. */
    private record Demand(Duration window, ScanShape shape, double groups, double bytes) {}

    private record Chore(Duration cadence, Object chore) {}

    private final List<Demand> demands;
    private final List<Duration> windows;
    private final double rowsPerSecond;
    private final double heldBytesPerSecond;

    /** {@code optimizer} brings a reader's columns and conjuncts down to its scan. */
    public IngestionSearch(List<Reader> readers, Arrivals arrivals, UnaryOperator<Plan> optimizer) {
        Table second = arrivals.scope().apply(Duration.ofSeconds(1));
        var shapes = new ScanShapes(new BaseColumns(), false);
        this.demands = readers.stream()
                .map(reader -> demand(
                        reader,
                        optimizer.apply(reader.aggregate().apply(second)),
                        arrivals.scope().apply(reader.window()),
                        shapes))
                .toList();
        this.windows = readers.stream().map(Reader::window).distinct().sorted().toList();
        this.rowsPerSecond = second.rowCount();
        double rowBytes = IntStream.range(0, second.fields().size())
                .mapToDouble(field -> second.statistics(field).bytesPerRow())
                .sum();
        this.heldBytesPerSecond = arrivals.holdsRows() ? rowsPerSecond * rowBytes : 0;
    }

    private static Demand demand(Reader reader, Plan perSecond, Table window, ScanShapes shapes) {
        var estimator = new Estimator(perSecond);
        // A summary whose condition is never true has no scan.
        ScanShape shape = new Dependencies(perSecond, new OperatorCosts(estimator))
                .scans().stream()
                        .map(leaf -> shapes.of((PlanNode.Scan) leaf.access().leaf(), leaf, estimator))
                        .findFirst()
                        .orElseGet(() -> new ScanShape(
                                List.of(), Map.of(), ScanProvider.Parts.whole(), ScanShape.Visit.WHOLE, 0, 0));
        Plan perWindow = reader.aggregate().apply(window);
        var aggregate = (PlanNode.Aggregate) perWindow.roots().getFirst().node();
        var windowEstimator = new Estimator(perWindow);
        double groups = windowEstimator.rows(aggregate);
        double keptBytes =
                Math.min(MOST_STATE_BYTES, windowEstimator.rows(aggregate.input()) / groups / 2 * Long.BYTES);
        int columns = aggregate.columns().size();
        long growing = aggregate.calls().stream()
                .filter(call -> call.function().keepsValues())
                .count();
        return new Demand(
                reader.window(),
                shape,
                groups,
                groups * ((double) columns * Long.BYTES + (double) growing * keptBytes));
    }

    /** One scan for each refresh window: the only candidate if no window can stay open. */
    public Outcome separate() {
        return decode(ExactSelection.price(options(), Collections.nCopies(windows.size(), 0)));
    }

    /** One scan at the finest cadence for all. */
    public Outcome shared() {
        return decode(ExactSelection.price(
                options(), IntStream.range(0, windows.size()).boxed().toList()));
    }

    /** The best of those two, and of all that lie between them. */
    public Outcome cheapest() {
        List<List<Option>> options = options();
        return decode(ExactSelection.solve(options, ExactSelection.greedy(options)));
    }

    /** Option {@code k} of the window at position {@code w} is the cadence at position {@code w - k}. */
    private List<List<Option>> options() {
        return IntStream.range(0, windows.size())
                .mapToObj(window -> IntStream.rangeClosed(0, window)
                        .mapToObj(finer -> option(windows.get(window), window - finer))
                        .toList())
                .toList();
    }

    private Outcome decode(ExactSelection.Choice choice) {
        UnaryOperator<Duration> cadence = window -> {
            int position = windows.indexOf(window);
            return windows.get(position - choice.options().get(position));
        };
        return new Outcome(planOf(cadence), choice.cost());
    }

    private Option option(Duration window, int cadencePosition) {
        Duration cadence = windows.get(cadencePosition);
        var pieces = new LinkedHashSet<Piece>();
        pieces.add(new Piece(cadence, Costs.EXECUTION / seconds(cadence)));
        // The slowest scan decides how long rows wait, so a cadence pays for each step up to it.
        for (int step = 0; step <= cadencePosition && heldBytesPerSecond > 0; step++) {
            double earlier = step == 0 ? 0 : holding(windows.get(step - 1));
            pieces.add(new Piece(step, holding(windows.get(step)) - earlier));
        }
        double own = 0;
        for (Demand demand : demands) {
            if (demand.window().equals(window)) {
                own += (Costs.READER / seconds(cadence) + demand.shape().rowsRead() * Costs.READER_ROW)
                        + openWindow(demand, cadence);
                demand.shape()
                        .chores()
                        .forEach((chore, cost) -> pieces.add(new Piece(new Chore(cadence, chore), cost)));
            }
        }
        return new Option(own, pieces);
    }

    /** Prices a plan from its runs alone, with the formula of any other shared scan. */
    private IngestionPlan planOf(UnaryOperator<Duration> cadenceOfWindow) {
        var readers = new TreeMap<Duration, List<Integer>>();
        for (int reader = 0; reader < demands.size(); reader++) {
            readers.computeIfAbsent(cadenceOfWindow.apply(demands.get(reader).window()), _ -> new ArrayList<>())
                    .add(reader);
        }
        var runs = new ArrayList<IngestionPlan.Run>();
        readers.forEach((cadence, positions) -> {
            List<Demand> members = positions.stream().map(demands::get).toList();
            double execution = Costs.EXECUTION
                    + ScanShape.costTogether(members.stream()
                            .map(member -> new ScanShape.Reader(over(cadence, member.shape()), false))
                            .toList());
            runs.add(new IngestionPlan.Run(
                    cadence,
                    positions,
                    rowsPerSecond * seconds(cadence),
                    execution / seconds(cadence),
                    members.stream()
                            .mapToDouble(member -> openWindow(member, cadence))
                            .sum()));
        });
        return new IngestionPlan(runs, readers.isEmpty() ? 0 : holding(readers.lastKey()));
    }

    /** The shape of a second's rows, stretched to the scope of one execution. */
    private static ScanShape over(Duration span, ScanShape second) {
        var chores = new LinkedHashMap<Object, Double>();
        second.chores().forEach((chore, cost) -> chores.put(chore, cost * seconds(span)));
        return new ScanShape(
                second.conjuncts(),
                chores,
                second.parts(),
                ScanShape.Visit.WHOLE,
                second.rowsRead() * seconds(span),
                0);
    }

    /** An open window takes memory all the time, and each execution merges it anew. */
    private static double openWindow(Demand demand, Duration cadence) {
        if (cadence.equals(demand.window())) {
            return 0;
        }
        double merging = demand.groups() * Costs.GROUP + demand.bytes() * Costs.MERGE_BYTE;
        return merging / seconds(cadence) + demand.bytes() * Costs.HOLD_BYTE;
    }

    /** On average, half a cadence's rows are waiting. */
    private double holding(Duration cadence) {
        return heldBytesPerSecond * seconds(cadence) / 2 * Costs.HOLD_BYTE;
    }

    /** The span as the unit of frequencies counts it. */
    public static double seconds(Duration span) {
        return (double) span.toSeconds() + span.toNanosPart() / 1e9;
    }
}
