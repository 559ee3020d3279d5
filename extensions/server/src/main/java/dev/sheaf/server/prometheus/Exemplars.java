package dev.sheaf.server.prometheus;

import dev.sheaf.Result;
import dev.sheaf.Row;
import dev.sheaf.promql.syntax.LabelMatcher;
import dev.sheaf.promql.syntax.PromqlParsing;
import dev.sheaf.promql.syntax.PromqlTree;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import tools.jackson.core.JsonGenerator;

/** {@code query_exemplars}: the exemplars of the series that any selector in a query matches. */
final class Exemplars {
    private static final String BY_SERIES = """
            SELECT __name__, CAST(labels AS MAP(VARCHAR, VARCHAR)),
                   list(epoch_us(ts) ORDER BY ts, exemplar, observed),
                   list(observed ORDER BY ts, exemplar, observed),
                   list(exemplar ORDER BY ts, exemplar, observed)
            FROM (SELECT DISTINCT __name__, labels, ts, observed, exemplar FROM metrics_exemplars WHERE ts BETWEEN ? AND ?)
            GROUP BY __name__, labels ORDER BY __name__, labels""";

    private Exemplars() {}

    static void query(Call call) {
        Parameters parameters = call.parameters();
        List<PromqlTree.Selector> selectors = selectorsIn(parameters.parsedQuery(PromqlParsing::parse));
        var start = LocalDateTime.ofInstant(parameters.searchStart(), ZoneOffset.UTC);
        var end = LocalDateTime.ofInstant(parameters.searchEnd(), ZoneOffset.UTC);
        call.json().writeStartArray();
        if (Destination.METRICS_EXEMPLARS.existsIn(call.session())) {
            try (Result result = call.run(BY_SERIES, start, end)) {
                for (Row series : result.rows()) {
                    Map<String, String> labels = labelsOf(series);
                    if (selectors.stream().anyMatch(selector -> matches(selector, labels))) {
                        write(labels, series, call.json());
                    }
                }
            }
        }
        call.json().writeEndArray();
    }

    /** Without recursion, since a chain of operators may be of any height. */
    private static List<PromqlTree.Selector> selectorsIn(PromqlTree query) {
        var selectors = new ArrayList<PromqlTree.Selector>();
        var pending = new ArrayDeque<>(List.of(query));
        while (!pending.isEmpty()) {
            switch (pending.pop()) {
                case PromqlTree.Selector selector -> selectors.add(selector);
                case PromqlTree.InnerQuery inner -> pending.push(inner.query());
                case PromqlTree.Negation negation -> pending.push(negation.operand());
                case PromqlTree.Infix infix -> pending.addAll(List.of(infix.left(), infix.right()));
                case PromqlTree.Application call -> pending.addAll(call.arguments());
                case PromqlTree.NumberLiteral _, PromqlTree.StringLiteral _ -> {}
            }
        }
        return selectors;
    }

    private static Map<String, String> labelsOf(Row series) {
        var labels = new TreeMap<String, String>();
        labels.put(LabelMatcher.METRIC_NAME, String.valueOf(series.get(0)));
        if (series.get(1) instanceof Map<?, ?> others) {
            others.forEach((name, value) -> labels.put(String.valueOf(name), String.valueOf(value)));
        }
        return labels;
    }

    private static boolean matches(PromqlTree.Selector selector, Map<String, String> labels) {
        return selector.matchers().stream()
                .allMatch(matcher -> matcher.accepts(labels.getOrDefault(matcher.label(), "")));
    }

    private static void write(Map<String, String> labels, Row series, JsonGenerator json) {
        Json.writeObject(labels, json.writeStartObject().writeName("seriesLabels"));
        json.writeArrayPropertyStart("exemplars");
        var times = (List<?>) Objects.requireNonNull(series.get(2));
        var values = (List<?>) Objects.requireNonNull(series.get(3));
        var exemplars = (List<?>) Objects.requireNonNull(series.get(4));
        for (int i = 0; i < times.size(); i++) {
            json.writeStartObject()
                    .writeName("labels")
                    .writeRawValue(String.valueOf(exemplars.get(i)))
                    .writeStringProperty("value", Numbers.value((Double) values.get(i)))
                    .writeName("timestamp")
                    .writeNumber(Numbers.time((Long) times.get(i)))
                    .writeEndObject();
        }
        json.writeEndArray().writeEndObject();
    }
}
