package dev.sheaf.iceberg.folder;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sheaf.catalog.CatalogEntry;
import dev.sheaf.catalog.SequenceEntry;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.type.Field;
import dev.sheaf.logical.catalog.ExternalFiles;
import dev.sheaf.logical.catalog.QualifiedName;
import dev.sheaf.logical.catalog.QualifiedName.Space;
import dev.sheaf.logical.catalog.Relation;
import dev.sheaf.logical.catalog.SequenceDefinition;
import dev.sheaf.logical.catalog.SqlMacro;
import dev.sheaf.sql.SqlExpression;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.util.JsonUtil;

/**
 * The entries that are neither schemas nor tables, as JSON. Its kinds and keys are part of the folder's format.
 *
 * @param catalog the name under which the folder is open, which is not stored
 */
record DefinitionCodec(Counters counters, String catalog) {
    private static final String VIEW = "view";
    private static final String EXTERNAL_TABLE = "external table";
    private static final String SEQUENCE = "sequence";
    private static final String MACRO = "macro";
    private static final String TABLE_MACRO = "table macro";
    private static final String TYPE = "type";
    private static final String RECURRING_QUERY = "recurring query";

    static Space spaceOf(String kind) {
        return switch (kind) {
            case SEQUENCE -> Space.SEQUENCE;
            case MACRO -> Space.MACRO;
            case TABLE_MACRO -> Space.TABLE_MACRO;
            case TYPE -> Space.TYPE;
            case RECURRING_QUERY -> Space.RECURRING_QUERY;
            default -> Space.RELATION;
        };
    }

    CatalogRow.Definition encode(CatalogEntry entry) {
        ObjectNode json = JsonUtil.mapper().createObjectNode();
        String kind = switch (entry) {
            case CatalogEntry.View(QualifiedName _, Relation.View query, String comment) -> {
                putQuery(query, json.put("comment", comment));
                yield VIEW;
            }
            case CatalogEntry.External external -> {
                json.put("location", external.location()).put("format", external.format());
                yield EXTERNAL_TABLE;
            }
            case CatalogEntry.DeclaredExternal declared -> {
                putQuery(declared.casts(), json);
                Optional.ofNullable(declared.folder()).ifPresent(folder -> putFolder(folder, json.putObject("folder")));
                yield EXTERNAL_TABLE;
            }
            case SequenceEntry(QualifiedName _, SequenceDefinition values, Counters.Counter counter) -> {
                json.put("counter", counter.id())
                        .put("start", values.start())
                        .put("increment", values.increment())
                        .put("min", values.min())
                        .put("max", values.max())
                        .put("cycles", values.cycles());
                yield SEQUENCE;
            }
            case CatalogEntry.Macro(QualifiedName name, SqlMacro macro) -> {
                putSearchPath(macro.searchPath(), json.put("sql", macro.sql()));
                yield name.space() == Space.TABLE_MACRO ? TABLE_MACRO : MACRO;
            }
            case CatalogEntry.Recurring query -> {
                json.put("id", query.id())
                        .put("period", query.period().toString())
                        .put("sql", query.sql())
                        .put("inserts", query.inserts())
                        .put("schema", query.schema())
                        .put("last_turn", query.lastTurn().toString());
                query.settings().forEach(json.putObject("settings")::put);
                yield RECURRING_QUERY;
            }
            case CatalogEntry.Type named -> {
                json.put("type", named.type().toString());
                yield TYPE;
            }
            default ->
                throw new SheafException(
                        ErrorKind.UNSUPPORTED, entry.describe() + " cannot be kept in a database folder");
        };
        var row = new CatalogRow.Definition(
                QualifiedName.local(entry.name().schema()), kind, entry.name().name(), json.toString());
        // A row that could not be read back would close the whole folder.
        var _ = decode(row);
        return row;
    }

    private static void putQuery(Relation.View query, ObjectNode json) {
        json.put("sql", query.sql());
        putStrings("columns", query.columnNames(), json);
        putSearchPath(query.searchPath(), json);
    }

    private static void putSearchPath(List<String> schemas, ObjectNode json) {
        putStrings("search_path", schemas.stream().map(QualifiedName::local).toList(), json);
    }

    private static void putFolder(ExternalFiles folder, ObjectNode json) {
        json.put("location", folder.location()).put("format", folder.format());
        putFields(folder.fields(), json.putObject("columns"));
        putFields(folder.partitions(), json.putObject("partitions"));
        folder.options().forEach(json.putObject("options")::put);
    }

    private static void putFields(List<Field> fields, ObjectNode json) {
        fields.forEach(field -> json.put(field.name(), field.type().toString()));
    }

    private static void putStrings(String key, List<String> values, ObjectNode json) {
        values.forEach(json.putArray(key)::add);
    }

    CatalogEntry decode(CatalogRow.Definition row) {
        try {
            return JsonUtil.parse(
                    row.json(), json -> decode(row.kind(), row.name().inCatalog(catalog), json));
        } catch (RuntimeException e) {
            throw new SheafException(
                    ErrorKind.FILE,
                    "Cannot read the " + row.kind() + " \"" + row.name() + "\" in " + CatalogFile.NAME + ": "
                            + e.getMessage(),
                    e);
        }
    }

    private CatalogEntry decode(String kind, QualifiedName name, JsonNode json) {
        return switch (kind) {
            case VIEW -> new CatalogEntry.View(name, query(json), JsonUtil.getStringOrNull("comment", json));
            case EXTERNAL_TABLE ->
                json.has("sql")
                        ? new CatalogEntry.DeclaredExternal(
                                name, query(json), json.has("folder") ? folder(json.get("folder")) : null)
                        : new CatalogEntry.External(
                                name, JsonUtil.getString("location", json), JsonUtil.getStringOrNull("format", json));
            case SEQUENCE ->
                new SequenceEntry(
                        name,
                        new SequenceDefinition(
                                JsonUtil.getLong("start", json),
                                JsonUtil.getLong("increment", json),
                                JsonUtil.getLong("min", json),
                                JsonUtil.getLong("max", json),
                                JsonUtil.getBool("cycles", json)),
                        counters.get(JsonUtil.getString("counter", json)));
            case MACRO, TABLE_MACRO ->
                new CatalogEntry.Macro(name, new SqlMacro(JsonUtil.getString("sql", json), searchPath(json)));
            case RECURRING_QUERY ->
                new CatalogEntry.Recurring(
                        name,
                        JsonUtil.getString("id", json),
                        Duration.parse(JsonUtil.getString("period", json)),
                        JsonUtil.getString("sql", json),
                        JsonUtil.getBool("inserts", json),
                        JsonUtil.getString("schema", json),
                        JsonUtil.getStringMap("settings", json),
                        Instant.parse(JsonUtil.getString("last_turn", json)));
            case TYPE -> new CatalogEntry.Type(name, SqlExpression.type(JsonUtil.getString("type", json)));
            default -> throw new IllegalArgumentException("this Sheaf has no such kind of entry");
        };
    }

    private static ExternalFiles folder(JsonNode json) {
        return new ExternalFiles(
                JsonUtil.getString("location", json),
                JsonUtil.getString("format", json),
                fields("columns", json),
                fields("partitions", json),
                JsonUtil.getStringMap("options", json));
    }

    private static List<Field> fields(String key, JsonNode json) {
        return JsonUtil.getStringMap(key, json).entrySet().stream()
                .map(field -> new Field(field.getKey(), SqlExpression.type(field.getValue())))
                .toList();
    }

    private List<String> searchPath(JsonNode json) {
        return JsonUtil.getStringList("search_path", json).stream()
                .map(schema -> schema.equals(QualifiedName.TEMP) ? schema : QualifiedName.schemaIn(catalog, schema))
                .toList();
    }

    private Relation.View query(JsonNode json) {
        return new Relation.View(
                JsonUtil.getString("sql", json), JsonUtil.getStringList("columns", json), searchPath(json));
    }
}
