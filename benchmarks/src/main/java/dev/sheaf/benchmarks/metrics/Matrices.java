package dev.sheaf.benchmarks.metrics;

import dev.sheaf.Result;
import dev.sheaf.exec.json.JsonDocument;
import dev.sheaf.exec.memory.MemoryReservation;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.ipc.ArrowReader;

/** Answers to range queries, in the JSON of Prometheus's API. */
final class Matrices {
    private static final double TOLERANCE = 1e-9;

    private Matrices() {}

    /** Of {@code promql_series}. Prometheus's time includes writing its answer, so Sheaf's must too. */
    static String write(Result result) throws IOException {
        var json = new StringBuilder("{\"data\":{\"result\":[");
        try (ArrowReader reader = result.arrow()) {
            for (String comma = ""; reader.loadNextBatch(); ) {
                VectorSchemaRoot batch = reader.getVectorSchemaRoot();
                for (int row = 0; row < batch.getRowCount(); row++, comma = ",") {
                    json.append(comma)
                            .append("{\"metric\":")
                            .append(batch.getVector(0).getObject(row));
                    writeValues((ListVector) batch.getVector(1), (ListVector) batch.getVector(2), row, json);
                }
            }
        }
        return json.append("]}}").toString();
    }

    private static void writeValues(ListVector times, ListVector values, int row, StringBuilder json) {
        var micros = (TimeStampVector) times.getDataVector();
        var numbers = (Float8Vector) values.getDataVector();
        int first = times.getElementStartIndex(row);
        int end = times.getElementEndIndex(row);
        json.append(",\"values\":[");
        for (int at = first; at < end; at++) {
            json.append(at == first ? "[" : ",[").append(micros.get(at) / 1_000_000);
            json.append(",\"").append(numbers.get(at)).append("\"]");
        }
        json.append("]}");
    }

    static void requireSame(String query, String own, String other) {
        Map<String, Double> actual = samples(own);
        Map<String, Double> expected = samples(other);
        if (expected.isEmpty() || actual.size() != expected.size()) {
            throw new IllegalStateException(
                    query + " has " + actual.size() + " samples in Sheaf and " + expected.size() + " in Prometheus");
        }
        expected.forEach((sample, value) -> {
            Double found = actual.get(sample);
            if (found == null || !(Math.abs(found - value) <= TOLERANCE * Math.max(1, Math.abs(value)))) {
                throw new IllegalStateException(
                        query + " gives " + found + " in Sheaf and " + value + " in Prometheus for " + sample);
            }
        });
    }

    /** By labels and time. */
    private static Map<String, Double> samples(String answer) {
        byte[] text = answer.getBytes(StandardCharsets.UTF_8);
        JsonDocument json = new JsonDocument(MemoryReservation.unbudgeted()).read(text, 0, text.length);
        int result = member(json, member(json, JsonDocument.ROOT, "data"), "result");
        var samples = new HashMap<String, Double>();
        for (int series = json.first(result); series != JsonDocument.ABSENT; series = json.next(result, series)) {
            var labels = new TreeMap<String, String>();
            json.members(member(json, series, "metric")).forEach((name, value) -> labels.put(name, json.string(value)));
            String prefix = labels + " at ";
            int pairs = member(json, series, "values");
            for (int pair = json.first(pairs); pair != JsonDocument.ABSENT; pair = json.next(pairs, pair)) {
                samples.put(
                        prefix + json.string(json.element(pair, 0)),
                        Double.valueOf(json.string(json.element(pair, 1))));
            }
        }
        return samples;
    }

    private static int member(JsonDocument json, int object, String key) {
        return Objects.requireNonNull(json.members(object).get(key), key);
    }
}
