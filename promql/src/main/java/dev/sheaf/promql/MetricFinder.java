package dev.sheaf.promql;

import dev.sheaf.error.SheafException;
import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.logical.builder.TableMacro;
import dev.sheaf.logical.plan.AggregateCall;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.JoinKind;
import dev.sheaf.logical.plan.Nodes;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.Projections;
import dev.sheaf.promql.kernel.CollectSamples;
import dev.sheaf.promql.syntax.LabelMatcher;
import dev.sheaf.promql.syntax.PromqlErrors;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Finds the relations that a selector reads. An instance serves one query. */
final class MetricFinder {
    /** Bound while the relations are searched. One that runs PromQL itself is not wanted, and need not be bound to its end. */
    private static final ScopedValue<SheafException> SEARCHING = ScopedValue.newInstance();

    private final TableMacro.Reach reach;
    private final Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    private @Nullable List<String> holdersOfMany;

    /** Why a relation that might hold many metrics cannot be read. */
    private @Nullable SheafException obstacle;

    /** The rows of {@code metric} that pass the matchers. */
    record Source(Metric metric, List<LabelMatcher> matchers) {}

    MetricFinder(TableMacro.Reach reach) {
        if (SEARCHING.isBound()) {
            throw SEARCHING.get();
        }
        this.reach = reach;
        names.addAll(reach.names());
    }

    /** As in Prometheus, a metric that does not exist has no series. */
    List<Source> find(List<LabelMatcher> matchers) {
        Optional<LabelMatcher> fixed = matchers.stream()
                .filter(matcher -> isOnName(matcher) && matcher.isEquality())
                .findFirst();
        return fixed.map(name -> named(name, matchers)).orElseGet(() -> everyMetric(matchers));
    }

    private static boolean isOnName(LabelMatcher matcher) {
        return matcher.label().equals(LabelMatcher.METRIC_NAME);
    }

    private List<Source> everyMetric(List<LabelMatcher> matchers) {
        Predicate<String> isWanted =
                name -> matchers.stream().filter(MetricFinder::isOnName).allMatch(matcher -> matcher.accepts(name));
        List<Source> sources = names.stream()
                .filter(name -> !reach.encloses(name)
                        && (isWanted.test(name) || holdersOfMany().contains(name)))
                .flatMap(name -> read(name).stream())
                .map(metric -> new Source(metric, matchers))
                .toList();
        if (sources.isEmpty() && obstacle != null) {
            throw obstacle;
        }
        return sources;
    }

    /** A metric of that name, in any case as in SQL, comes before the relations that hold many. */
    private List<Source> named(LabelMatcher fixed, List<LabelMatcher> matchers) {
        Optional<String> table =
                names.stream().filter(fixed.value()::equalsIgnoreCase).findFirst();
        Metric own = table.flatMap(this::read).orElse(null);
        if (own != null) {
            boolean passes = matchers.stream()
                    .filter(MetricFinder::isOnName)
                    .allMatch(matcher -> matcher.isEquality()
                            ? matcher.value().equalsIgnoreCase(own.name())
                            : matcher.accepts(own.name()));
            List<LabelMatcher> onLabels =
                    matchers.stream().filter(matcher -> !isOnName(matcher)).toList();
            return passes ? List.of(new Source(ownRows(own, fixed), onLabels)) : List.of();
        }
        List<Source> sources = holdersOfMany().stream()
                .flatMap(name -> read(name).stream())
                .map(metric -> new Source(metric, matchers))
                .toList();
        if (table.isPresent() && sources.stream().noneMatch(source -> source.metric.hasNameColumn())) {
            throw notAMetric(table.get());
        }
        if (sources.isEmpty() && obstacle != null) {
            throw obstacle;
        }
        return sources;
    }

    /** What a table's name selects: the metric of that name if it holds one, and otherwise all its rows. */
    private Metric ownRows(Metric table, LabelMatcher fixed) {
        if (!table.mayHoldMany()) {
            return table;
        }
        var asCreated = new LabelMatcher(fixed.label(), false, table.name(), null);
        Function<Metric, Expr> isOwn =
                metric -> Exprs.or(List.of(metric.condition(fixed), metric.condition(asCreated)));
        if (!table.hasNameColumn()) {
            return table.over(Projections.filter(table.node(), List.of(isOwn.apply(table))));
        }
        Metric again = read(table.name()).orElseThrow();
        AggregateCall count = Formulas.count();
        var owned = new PlanNode.Aggregate(
                Projections.filter(again.node(), List.of(isOwn.apply(again))), List.of(), List.of(count));
        Expr holdsNone = Exprs.compare(Comparison.EQUAL, count.column().ref(), Exprs.bigint(0));
        return table.over(new PlanNode.Join(
                JoinKind.Plain.INNER, table.node(), owned, Exprs.or(List.of(holdsNone, isOwn.apply(table)))));
    }

    /** The result of a query repeats its series at other times, and must not pass for more of their samples. */
    private Optional<Metric> read(String name) {
        return Metric.of(name, reach.read(name)).map(this::underOwnNameIfResult);
    }

    private Metric underOwnNameIfResult(Metric metric) {
        return metric.hasNameColumn() && runsPromql(metric.node()) ? metric.withoutNameColumn() : metric;
    }

    private boolean runsPromql(PlanNode root) {
        var found = new ArrayList<AggregateCall>();
        var visited = new BitSet();
        var pending = new ArrayDeque<>(List.of(root));
        while (!pending.isEmpty()) {
            Nodes.forEach(pending.pop(), node -> {
                if (node instanceof PlanNode.Aggregate aggregate) {
                    found.addAll(aggregate.calls());
                } else if (node instanceof PlanNode.Reference reference && !visited.get(reference.ordinal())) {
                    visited.set(reference.ordinal());
                    pending.push(reach.subtree(reference));
                }
            });
        }
        return found.stream().anyMatch(call -> call.function() instanceof CollectSamples);
    }

    private List<String> holdersOfMany() {
        if (holdersOfMany == null) {
            holdersOfMany = names.stream()
                    .filter(name -> !reach.encloses(name) && mayHoldMany(name))
                    .toList();
        }
        return holdersOfMany;
    }

    /** A table whose files are gone, or a view whose table is, does not hide the metrics of the others. */
    private boolean mayHoldMany(String name) {
        SheafException runsPromql = PromqlErrors.invalid("\"" + name + "\" is the result of a query");
        try {
            Plan.Root relation = ScopedValue.where(SEARCHING, runsPromql).call(() -> reach.read(name));
            Optional<Metric> metric = Metric.of(name, relation);
            if (metric.isEmpty() && relation.names().contains(LabelMatcher.METRIC_NAME)) {
                obstacle = notAMetric(name);
            }
            return metric.filter(Metric::mayHoldMany).isPresent() && !runsPromql(relation.node());
        } catch (SheafException e) {
            obstacle = switch (e.kind()) {
                case FILE, NAME, INVALID, UNSUPPORTED, DATA -> e.equals(runsPromql) ? obstacle : e;
                default -> throw e;
            };
            return false;
        }
    }

    private static SheafException notAMetric(String name) {
        return PromqlErrors.invalid(
                "the table \"" + name + "\" is not a metric, which needs a numeric column named value and"
                        + " one timestamp column, or among several one named ts");
    }
}
