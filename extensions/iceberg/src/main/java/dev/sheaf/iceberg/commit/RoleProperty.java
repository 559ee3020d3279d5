package dev.sheaf.iceberg.commit;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.logical.catalog.TableFiles;
import dev.sheaf.logical.catalog.TableRole;
import dev.sheaf.logical.catalog.TableRole.SavedStates;
import dev.sheaf.logical.catalog.TableRole.StreamRole;
import dev.sheaf.logical.catalog.TableRole.SummaryRole;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.iceberg.util.JsonUtil;

/** The table property that makes a table a stream or a summary. Its names are part of the folder's format. */
final class RoleProperty {
    static final String NAME = "sheaf.role";
    private static final String STREAM = "stream";
    private static final String SUMMARY = "summary";

    private RoleProperty() {}

    static String write(TableRole role) {
        ObjectNode json = JsonUtil.mapper().createObjectNode().put("id", role.id());
        switch (role) {
            case StreamRole stream ->
                json.put("kind", STREAM)
                        .put("location", stream.location())
                        .put("retention", Objects.toString(stream.retention(), null))
                        .put("expired_through", stream.expiredThrough());
            case SummaryRole summary -> {
                json.put("kind", SUMMARY)
                        .put("stream_id", summary.streamId())
                        .put("stream_columns", summary.streamColumns())
                        .put("sql", summary.sql())
                        .put("time_zone", summary.zone())
                        .put("width", summary.width().toString())
                        .put("retention", Objects.toString(summary.retention(), null));
                Optional.ofNullable(summary.saved()).ifPresent(saved -> write(saved, json.putObject("saved")));
            }
        }
        return json.toString();
    }

    private static void write(SavedStates saved, ObjectNode json) {
        ObjectNode files = json.put("id", saved.id())
                .put("horizon", saved.horizon())
                .put("frozen_through", saved.frozenThrough())
                .put("skipped_through", saved.skippedThrough())
                .put("stale_after", saved.staleAfter())
                .putObject("files");
        saved.files().forEach((key, span) -> files.putArray(key).add(span.min()).add(span.max()));
    }

    static Optional<TableRole> read(Map<String, String> properties) {
        try {
            return Optional.ofNullable(properties.get(NAME)).map(text -> JsonUtil.parse(text, RoleProperty::read));
        } catch (RuntimeException e) {
            throw new SheafException(
                    ErrorKind.FILE, "Cannot read the table property " + NAME + ": " + e.getMessage(), e);
        }
    }

    private static TableRole read(JsonNode json) {
        String id = JsonUtil.getString("id", json);
        Duration retention =
                json.hasNonNull("retention") ? Duration.parse(JsonUtil.getString("retention", json)) : null;
        return switch (JsonUtil.getString("kind", json)) {
            case STREAM ->
                new StreamRole(
                        id,
                        JsonUtil.getStringOrNull("location", json),
                        retention,
                        JsonUtil.getLong("expired_through", json));
            case SUMMARY ->
                new SummaryRole(
                        id,
                        JsonUtil.getString("stream_id", json),
                        JsonUtil.getInt("stream_columns", json),
                        JsonUtil.getString("sql", json),
                        JsonUtil.getString("time_zone", json),
                        Duration.parse(JsonUtil.getString("width", json)),
                        retention,
                        json.has("saved") ? saved(json.get("saved")) : null);
            default -> throw new IllegalArgumentException("this Sheaf has no such kind of table");
        };
    }

    private static SavedStates saved(JsonNode json) {
        var files = new HashMap<String, TableFiles.Span>();
        for (Map.Entry<String, JsonNode> file : JsonUtil.get("files", json).properties()) {
            files.put(
                    file.getKey(),
                    new TableFiles.Span(
                            file.getValue().get(0).longValue(),
                            file.getValue().get(1).longValue()));
        }
        return new SavedStates(
                JsonUtil.getString("id", json),
                files,
                JsonUtil.getLong("horizon", json),
                JsonUtil.getLong("frozen_through", json),
                JsonUtil.getLong("skipped_through", json),
                JsonUtil.getLong("stale_after", json));
    }
}
