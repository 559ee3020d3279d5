package dev.sheaf.prometheus;

import dev.sheaf.Session;
import dev.sheaf.Sheaf;
import dev.sheaf.promql.syntax.PromqlTree;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.TimeStampMilliVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;

/** The series that a test file has loaded, as a table for each metric. Native histograms are left out, and noted. */
final class LoadedSeries {
    private final Map<SortedMap<String, String>, SortedMap<Long, Double>> series = new LinkedHashMap<>();
    private final List<Map<String, String>> withHistograms = new ArrayList<>();

    /**
     * The series of one command, of which a later line replaces an earlier one with the same labels.
     *
     * @param alsoNative whether Prometheus would also make a native histogram of classic buckets
     */
    void load(List<SeriesNotation> lines, long stepMillis, boolean alsoNative) {
        var latest = new LinkedHashMap<SortedMap<String, String>, SeriesNotation>();
        lines.forEach(line -> latest.put(line.labels(), line));
        latest.forEach((labels, line) -> {
            series.computeIfAbsent(labels, _ -> new TreeMap<>()).putAll(line.samples(0, stepMillis));
            if (line.hasHistograms()) {
                withHistograms.add(labels);
            } else if (alsoNative && labels.containsKey("le")) {
                var converted = new TreeMap<>(labels);
                converted.remove("le");
                converted.put("__name__", labels.get("__name__").replaceFirst("_bucket$", ""));
                withHistograms.add(converted);
            }
        });
    }

    /** Whether a selector of the query matches a series that has native histograms. */
    boolean readsHistograms(PromqlTree query) {
        return switch (query) {
            case PromqlTree.Selector selector ->
                withHistograms.stream()
                        .anyMatch(labels -> selector.matchers().stream()
                                .allMatch(matcher -> matcher.accepts(labels.getOrDefault(matcher.label(), ""))));
            case PromqlTree.InnerQuery inner -> readsHistograms(inner.query());
            case PromqlTree.Negation negation -> readsHistograms(negation.operand());
            case PromqlTree.Infix infix -> readsHistograms(infix.left()) || readsHistograms(infix.right());
            case PromqlTree.Application call -> call.arguments().stream().anyMatch(this::readsHistograms);
            case PromqlTree.NumberLiteral _, PromqlTree.StringLiteral _ -> false;
        };
    }

    Session openSession() {
        Session session = Sheaf.open();
        series.keySet().stream()
                .collect(Collectors.groupingBy(labels -> labels.get("__name__")))
                .forEach((name, members) -> register(session, name, members));
        return session;
    }

    private void register(Session session, String name, List<SortedMap<String, String>> members) {
        try (var allocator = new RootAllocator()) {
            var times = new TimeStampMilliVector("ts", allocator);
            var values = new Float8Vector("value", allocator);
            List<VarCharVector> labels = members.stream()
                    .flatMap(member -> member.keySet().stream())
                    .distinct()
                    .filter(label -> !label.equals("__name__"))
                    .map(label -> new VarCharVector(label, allocator))
                    .toList();
            int row = 0;
            for (SortedMap<String, String> member : members) {
                for (Map.Entry<Long, Double> sample : series.get(member).entrySet()) {
                    times.setSafe(row, sample.getKey());
                    values.setSafe(row, sample.getValue());
                    for (VarCharVector label : labels) {
                        if (member.containsKey(label.getName())) {
                            label.setSafe(row, member.get(label.getName()).getBytes(StandardCharsets.UTF_8));
                        }
                    }
                    row++;
                }
            }
            try (var root = new VectorSchemaRoot(Stream.<FieldVector>concat(Stream.of(times, values), labels.stream())
                    .toList())) {
                root.setRowCount(row);
                session.register(name, root);
            }
        }
    }
}
