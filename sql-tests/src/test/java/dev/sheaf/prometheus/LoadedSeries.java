package dev.sheaf.prometheus;

import dev.sheaf.Session;
import dev.sheaf.Sheaf;
import dev.sheaf.exec.json.JsonWriter;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.promql.syntax.PromqlTree;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.TimeStampMilliVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;

/** The series that a test file has loaded. Native histograms are left out, and noted. */
final class LoadedSeries {
    /** How the series are stored. Every query must give the same in each. */
    enum Layout {
        TABLE_FOR_EACH_METRIC,
        ONE_TABLE_OF_COLUMNS,
        ONE_TABLE_OF_JSON,
        /** The metrics take turns at a table of their own and at one that they share, whose labels are a map. */
        MIXED
    }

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

    Session openSession(Layout layout) {
        Session session = Sheaf.open();
        var together = new ArrayList<SortedMap<String, String>>();
        int turn = 0;
        for (var metric : series.keySet().stream()
                .collect(Collectors.groupingBy(labels -> labels.get("__name__")))
                .entrySet()) {
            if (layout == Layout.TABLE_FOR_EACH_METRIC || (layout == Layout.MIXED && turn++ % 2 == 1)) {
                register(session, metric.getKey(), metric.getValue(), LoadedSeries::withoutName);
            } else {
                together.addAll(metric.getValue());
            }
        }
        if (layout == Layout.ONE_TABLE_OF_COLUMNS && !together.isEmpty()) {
            register(session, "all samples", together, labels -> labels);
        } else if (!together.isEmpty()) {
            register(
                    session,
                    "as text",
                    together,
                    labels -> Map.of("name", labels.get("__name__"), "text", json(labels)));
            session.execute("""
                    CREATE TABLE "all samples" AS SELECT name AS __name__, text::JSON::%s AS labels, ts, value FROM "as text";
                    DROP TABLE "as text\"""".formatted(layout == Layout.MIXED ? "MAP(VARCHAR, VARCHAR)" : "JSON"));
        }
        return session;
    }

    private static Map<String, String> withoutName(Map<String, String> labels) {
        var others = new TreeMap<>(labels);
        others.remove("__name__");
        return others;
    }

    private static String json(Map<String, String> labels) {
        JsonWriter writer = new JsonWriter(MemoryReservation.unbudgeted()).open('{');
        withoutName(labels).forEach((name, value) -> writer.key(name).string(value));
        return new String(writer.close('}').finish(), StandardCharsets.UTF_8);
    }

    private void register(
            Session session,
            String name,
            List<SortedMap<String, String>> members,
            UnaryOperator<Map<String, String>> columns) {
        try (var allocator = new RootAllocator()) {
            var times = new TimeStampMilliVector("ts", allocator);
            var values = new Float8Vector("value", allocator);
            List<VarCharVector> labels = members.stream()
                    .flatMap(member -> columns.apply(member).keySet().stream())
                    .distinct()
                    .map(label -> new VarCharVector(label, allocator))
                    .toList();
            int row = 0;
            for (SortedMap<String, String> member : members) {
                Map<String, String> texts = columns.apply(member);
                for (Map.Entry<Long, Double> sample : series.get(member).entrySet()) {
                    times.setSafe(row, sample.getKey());
                    values.setSafe(row, sample.getValue());
                    for (VarCharVector label : labels) {
                        if (texts.containsKey(label.getName())) {
                            label.setSafe(row, texts.get(label.getName()).getBytes(StandardCharsets.UTF_8));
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
