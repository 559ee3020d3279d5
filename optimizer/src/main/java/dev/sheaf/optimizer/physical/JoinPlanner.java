package dev.sheaf.optimizer.physical;

import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.logical.plan.Assignment;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.JoinKind;
import dev.sheaf.logical.plan.Nodes;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.optimizer.shape.JoinShape;
import dev.sheaf.optimizer.shape.SideComparison;
import dev.sheaf.physical.dynamic.DynamicFilter;
import dev.sheaf.physical.join.HashJoinExec;
import dev.sheaf.physical.join.JoinKey;
import dev.sheaf.physical.join.JoinMode;
import dev.sheaf.physical.join.JoinRange;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Plans a hash join, starts the filters of its keys and ranges down the probe side, and routes those from above through it. */
final class JoinPlanner {
    private final PhysicalPlanner planner;
    private final PlanNode.Join join;
    private final JoinShape shape;

    JoinPlanner(PhysicalPlanner planner, PlanNode.Join join, JoinShape shape) {
        this.planner = planner;
        this.join = join;
        this.shape = shape;
    }

    /** {@code predicate} is what a filter right above the join tests. */
    Planned plan(List<PendingFilter> fromAbove, Expr predicate, boolean producesFilters) {
        List<PendingFilter> filters = PendingFilter.past(passable(fromAbove), Nodes.expressions(join));
        var probeFilters =
                new ArrayList<>(PendingFilter.within(filters, shape.probe().columns()));
        Planned build = planner.plan(shape.build(), buildFilters(filters, probeFilters));
        var produced = new ArrayList<@Nullable DynamicFilter>();
        for (JoinShape.Key key : shape.keys()) {
            boolean produces = producesFilters && shape.mode().ignoresUnmatchedProbeRows();
            produced.add(produces ? start(key.probe(), List.of(key.probe()), probeFilters) : null);
        }
        List<SideComparison> ranges = shape.isScalar() ? comparisonsWithScalar(predicate) : shape.ranges();
        for (SideComparison range : ranges) {
            // Beside a key, the extreme of all build rows says little about a probe row's own matches.
            boolean produces = producesFilters
                    && shape.keys().isEmpty()
                    && (shape.isScalar() || shape.mode().ignoresUnmatchedProbeRows())
                    && Exprs.isSafe(range.second());
            produced.add(produces ? start(range.second(), List.of(join.condition(), predicate), probeFilters) : null);
        }
        Planned probe = planner.plan(shape.probe(), probeFilters);
        return assemble(probe, build, ranges, produced);
    }

    /** As in {@code WHERE id = (SELECT ...)}. The comparison is no key, because a second row is an error even if it differs. */
    private List<SideComparison> comparisonsWithScalar(Expr predicate) {
        return SideComparison.in(predicate, shape.build(), shape.probe()).stream()
                .filter(each -> each.isRange() || each.comparison() == Comparison.EQUAL)
                .toList();
    }

    /** Dropping rows on a side that a join pads or merely tests would change rows that are wanted. */
    private List<PendingFilter> passable(List<PendingFilter> filters) {
        if (join.kind() == JoinKind.Plain.INNER) {
            return filters;
        }
        return join.kind() == JoinKind.Plain.FULL
                ? List.of()
                : PendingFilter.within(filters, join.left().columns());
    }

    /** The filters on build columns, and those on probe keys, which a matching build row has the same value for. */
    private List<PendingFilter> buildFilters(List<PendingFilter> filters, List<PendingFilter> probeFilters) {
        var equalBuildKeys = new HashMap<Column, Expr>();
        for (JoinShape.Key key : shape.keys()) {
            if (key.probe() instanceof Expr.ColumnRef(Column column)
                    && !column.type().isFloating()
                    && column.type().kind() != TypeKind.INTERVAL
                    && (shape.mode() == JoinMode.INNER || shape.mode() == JoinMode.PROBE_SEMI)) {
                equalBuildKeys.put(column, key.build());
            }
        }
        List<PendingFilter> all = Stream.concat(
                        filters.stream(), PendingFilter.substitute(probeFilters, equalBuildKeys).stream())
                .toList();
        return PendingFilter.finalOnes(PendingFilter.within(all, shape.build().columns()));
    }

    /** {@code computed} is what even the rows that the filter does not want may meet. */
    private @Nullable DynamicFilter start(Expr term, List<Expr> computed, List<PendingFilter> probeFilters) {
        DynamicFilter filter =
                planner.newFilter("join", DynamicFilter.Use.FILTER_ROWS, List.of(DynamicFilter.Preference.NONE));
        var pending = new PendingFilter(filter, List.of(term), true, true);
        if (!pending.isUsable()) {
            return null;
        }
        probeFilters.addAll(PendingFilter.past(List.of(pending), computed));
        return filter;
    }

    /** {@code filters} are those of the keys, and then of the ranges. */
    private Planned assemble(
            Planned probeInput,
            Planned buildInput,
            List<SideComparison> comparisons,
            List<@Nullable DynamicFilter> filters) {
        List<Assignment> probeKeys =
                shape.keys().stream().map(key -> asColumn(key.probe())).toList();
        List<Assignment> buildKeys =
                shape.keys().stream().map(key -> asColumn(key.build())).toList();
        Planned probe = withKeys(probeInput, probeKeys);
        Planned build = withKeys(buildInput, buildKeys);
        List<JoinKey> keys = IntStream.range(0, probeKeys.size())
                .mapToObj(i -> new JoinKey(
                        probe.layout().input(probeKeys.get(i).column()),
                        build.layout().input(buildKeys.get(i).column()),
                        shape.keys().get(i).nullsMatch(),
                        filters.get(i)))
                .toList();
        var ranges = new ArrayList<JoinRange>();
        for (int i = 0; i < comparisons.size(); i++) {
            ranges.add(range(comparisons.get(i), false, filters.get(keys.size() + i), probe, build));
        }
        shape.openRanges().forEach(each -> ranges.add(range(each, true, null, probe, build)));
        var pair = new ColumnPositions(Stream.concat(probe.columns().stream(), build.columns().stream())
                .toList());
        JoinMode mode = shape.mode();
        var exec = new HashJoinExec(
                mode,
                probe.exec(),
                build.exec(),
                keys,
                List.copyOf(ranges),
                pair.bindPredicate(shape.residual()),
                pair.bindPredicate(shape.markTest()));
        if (mode.emitsPairs()) {
            return new Planned(exec, pair);
        }
        return new Planned(exec, join.kind().columns((mode.emitsBuildRows() ? build : probe).columns(), List.of()));
    }

    private static JoinRange range(
            SideComparison sides, boolean isOpen, @Nullable DynamicFilter filter, Planned probe, Planned build) {
        return new JoinRange(
                build.layout().bind(sides.first()),
                sides.comparison(),
                probe.layout().bind(sides.second()),
                isOpen,
                filter);
    }

    private static Assignment asColumn(Expr key) {
        return new Assignment(
                key instanceof Expr.ColumnRef(Column column) ? column : Column.fresh(key.toString(), key.type()), key);
    }

    private static Planned withKeys(Planned side, List<Assignment> keys) {
        return side.project(Stream.concat(
                        side.columns().stream().map(Assignment::passing),
                        keys.stream().filter(key -> !key.isPassThrough()))
                .toList());
    }
}
