package dev.sheaf.iceberg.commit;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sheaf.exec.time.TimeZone;
import dev.sheaf.logical.catalog.ColumnDefinition;
import dev.sheaf.logical.catalog.ColumnDefinition.Origin;
import dev.sheaf.logical.catalog.TableDefinition;
import dev.sheaf.logical.catalog.TableDefinition.Check;
import dev.sheaf.logical.catalog.TableDefinition.Index;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.util.JsonUtil;

/**
 * The table property for what Iceberg's schema cannot say: defaults as SQL, keys, indexes and checks. Columns go by their
 * field ids, so another engine may rename one. Its names, and those of its constants, are part of the folder's format.
 */
final class DefinitionProperty {
    static final String NAME = "sheaf.definition";

    private DefinitionProperty() {}

    /** {@code ids} has one for each column. */
    static String write(TableDefinition definition, List<Integer> ids) {
        ObjectNode json = JsonUtil.mapper().createObjectNode();
        ObjectNode columns = json.putObject("columns");
        ObjectNode types = json.putObject("types");
        for (int i = 0; i < ids.size(); i++) {
            ColumnDefinition column = definition.columns().get(i);
            if (column.expression() != null) {
                columns.putObject(ids.get(i).toString())
                        .put("origin", column.origin().name())
                        .put("expression", column.expression());
            }
            if (column.declaredType() != null) {
                types.put(ids.get(i).toString(), column.declaredType());
            }
        }
        if (definition.evaluatesRows()) {
            json.put("time_zone", definition.timeZone());
        }
        ArrayNode indexes = json.putArray("indexes");
        for (Index index : definition.indexes()) {
            ArrayNode key = indexes.addObject()
                    .put("name", index.name())
                    .put("kind", index.kind().name())
                    .putArray("columns");
            index.columns()
                    .forEach(name -> key.add(ids.get(definition.columnNames().indexOf(name))));
        }
        ArrayNode checks = json.putArray("checks");
        definition
                .checks()
                .forEach(check -> checks.addObject().put("name", check.name()).put("condition", check.condition()));
        return json.toString();
    }

    /** {@code plain} are the columns as the schema has them. */
    static TableDefinition read(Map<String, String> properties, List<ColumnDefinition> plain, int lastColumnId) {
        JsonNode json = JsonUtil.parse(properties.getOrDefault(NAME, "{}"), node -> node);
        var names = new HashMap<Integer, String>();
        var columns = new ArrayList<ColumnDefinition>();
        for (ColumnDefinition column : plain) {
            names.put(column.id(), column.name());
            JsonNode more = json.path("columns").get(String.valueOf(column.id()));
            ColumnDefinition typed = column.withDeclaredType(
                    json.path("types").path(String.valueOf(column.id())).textValue());
            columns.add(
                    more == null
                            ? typed
                            : typed.withExpression(
                                    Origin.valueOf(JsonUtil.getString("origin", more)),
                                    JsonUtil.getString("expression", more)));
        }
        var indexes = new ArrayList<Index>();
        for (JsonNode index : json.path("indexes")) {
            List<Integer> key = JsonUtil.getIntegerList("columns", index);
            // Another engine may have dropped one of its columns.
            if (names.keySet().containsAll(key)) {
                indexes.add(new Index(
                        JsonUtil.getString("name", index),
                        key.stream().map(names::get).toList(),
                        Index.Kind.valueOf(JsonUtil.getString("kind", index))));
            }
        }
        var checks = new ArrayList<Check>();
        for (JsonNode check : json.path("checks")) {
            checks.add(new Check(JsonUtil.getString("name", check), JsonUtil.getString("condition", check)));
        }
        return new TableDefinition(
                List.copyOf(columns),
                lastColumnId,
                List.copyOf(indexes),
                List.copyOf(checks),
                json.path("time_zone").asText(TimeZone.UTC.name()),
                null);
    }
}
