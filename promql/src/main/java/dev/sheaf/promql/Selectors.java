package dev.sheaf.promql;

import dev.sheaf.error.SheafException;
import dev.sheaf.logical.builder.TableMacro;
import dev.sheaf.promql.kernel.StepWindows;
import dev.sheaf.promql.syntax.LabelMatcher;
import dev.sheaf.promql.syntax.PromqlErrors;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the metrics that the selectors of one query read. */
final class Selectors {
    private final TableMacro.Reach reach;
    private final List<Metric> read = new ArrayList<>();

    Selectors(TableMacro.Reach reach) {
        this.reach = reach;
    }

    /** The metrics of all selectors so far, in their order. */
    List<Metric> read() {
        return read;
    }

    RangeVector select(List<LabelMatcher> matchers, StepWindows windows) {
        Map<Boolean, List<LabelMatcher>> byName = matchers.stream()
                .collect(Collectors.partitioningBy(matcher -> matcher.label().equals(LabelMatcher.METRIC_NAME)));
        List<LabelMatcher> onName = Objects.requireNonNull(byName.get(true));
        List<LabelMatcher> onLabels = Objects.requireNonNull(byName.get(false));
        List<Metric> metrics = metrics(onName).toList();
        read.addAll(metrics);
        List<InstantVector> parts =
                metrics.stream().map(metric -> metric.select(onLabels, windows)).toList();
        return new RangeVector(InstantVector.union(parts), windows);
    }

    /** A fixed name matches in any case, as in SQL. As in Prometheus, a metric that does not exist has no series. */
    private Stream<Metric> metrics(List<LabelMatcher> onName) {
        var names = new TreeSet<String>(String.CASE_INSENSITIVE_ORDER);
        names.addAll(reach.names());
        Stream<String> matching = names.stream()
                .filter(name -> onName.stream()
                        .allMatch(matcher ->
                                matcher.isEquality() ? matcher.value().equalsIgnoreCase(name) : matcher.accepts(name)));
        if (onName.stream().anyMatch(LabelMatcher::isEquality)) {
            return matching.map(name -> Metric.of(name, reach.read(name)).orElseThrow(() -> notAMetric(name)));
        }
        return matching.filter(name -> !reach.encloses(name))
                .flatMap(name -> Metric.of(name, reach.read(name)).stream());
    }

    private static SheafException notAMetric(String name) {
        return PromqlErrors.invalid(
                "the table \"" + name + "\" is not a metric, which needs a numeric column named value and"
                        + " one timestamp column, or among several one named ts");
    }
}
