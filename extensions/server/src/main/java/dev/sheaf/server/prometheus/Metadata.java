package dev.sheaf.server.prometheus;

import dev.sheaf.CancelToken;
import dev.sheaf.Result;
import dev.sheaf.Script;
import dev.sheaf.Session;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import tools.jackson.core.JsonGenerator;

/** What a sender says about a family of metrics. Targets may disagree, so a family can have several. */
record Metadata(String metric, String type, String help, String unit) {
    private static final String ALL = """
            SELECT DISTINCT metric, coalesce(type, 'unknown') AS type, coalesce(help, '') AS help, coalesce(unit, '') AS unit
            FROM metrics_metadata WHERE metric = coalesce(?, metric) ORDER BY ALL""";

    /** Senders repeat all that they know every minute, so only what is new is written. */
    static void store(Set<Metadata> sent, Session session) {
        Destination.METRICS_METADATA.createIfAbsent(session);
        var unknown = new LinkedHashSet<>(sent);
        try (Result stored = session.prepare(ALL).execute((Object) null)) {
            stored.rows(Metadata.class).forEach(unknown::remove);
        }
        Script insert = session.parse("INSERT INTO metrics_metadata (metric, type, help, unit) VALUES (?, ?, ?, ?)");
        List<Script> inserts = unknown.stream()
                .map(each -> insert.with(each.metric, each.type, each.help, each.unit))
                .toList();
        session.updateAll(inserts, new CancelToken(), _ -> {});
    }

    /** The endpoint {@code metadata}. Unlike the others, it takes a {@code limit} of zero at its word. */
    static void list(Call call) {
        Parameters parameters = call.parameters();
        long metrics = parameters.integer("limit").filter(n -> n >= 0).orElse(Long.MAX_VALUE);
        long perMetric =
                parameters.integer("limit_per_metric").filter(n -> n > 0).orElse(Long.MAX_VALUE);
        JsonGenerator json = call.json().writeStartObject();
        if (Destination.METRICS_METADATA.existsIn(call.session())) {
            call.run(ALL, parameters.text("metric").orElse(null)).toList(Metadata.class).stream()
                    .collect(Collectors.groupingBy(Metadata::metric, LinkedHashMap::new, Collectors.toList()))
                    .entrySet()
                    .stream()
                    .limit(metrics)
                    .forEach(family -> {
                        json.writeArrayPropertyStart(family.getKey());
                        family.getValue().stream().limit(perMetric).forEach(each -> each.writeTo(json));
                        json.writeEndArray();
                    });
        }
        json.writeEndObject();
    }

    private void writeTo(JsonGenerator json) {
        json.writeStartObject()
                .writeStringProperty("type", type)
                .writeStringProperty("help", help)
                .writeStringProperty("unit", unit)
                .writeEndObject();
    }
}
