package dev.sheaf.delta;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.datasource.listed.ListedField;
import dev.sheaf.exec.type.DataType;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The columns of one version, and the physical names by which files, statistics and partition values know them. */
final class DeltaSchema {
    private static final String MAPPING = "delta.columnMapping.";
    private static final Pattern DECIMAL = Pattern.compile("decimal\\( *(\\d{1,2}) *, *(\\d{1,2}) *\\)");

    private final DeltaFolder folder;
    private final String mappingMode;
    private final List<ListedField> columns;
    private final List<ListedField> partitionColumns;

    /** By identity, since two structs may have equal fields. */
    private final IdentityHashMap<ListedField, List<String>> physicalPaths = new IdentityHashMap<>();

    /** @param mayMapColumns whether the protocol allows it. If not, the table's setting is to be ignored */
    DeltaSchema(DeltaFolder folder, Action.MetaData metaData, boolean mayMapColumns) {
        this.folder = folder;
        String stated = metaData.configuration() == null
                ? null
                : metaData.configuration().get(MAPPING + "mode");
        mappingMode = mayMapColumns && stated != null ? stated.toLowerCase(Locale.ROOT) : "none";
        if (!Set.of("none", "name", "id").contains(mappingMode)) {
            throw folder.unsupported("its column mapping mode " + stated);
        }
        try {
            columns = fields(DeltaFolder.JSON.readTree(metaData.schemaString()), List.of());
        } catch (JsonProcessingException | IllegalArgumentException e) {
            throw folder.corrupt("its schema is not valid: " + e.getMessage());
        }
        if (columns.isEmpty()) {
            throw folder.corrupt("it has no columns");
        }
        partitionColumns = Objects.requireNonNullElse(metaData.partitionColumns(), List.<String>of()).stream()
                .map(name -> columns.stream()
                        .filter(column -> column.name().equalsIgnoreCase(name))
                        .findFirst()
                        .orElseThrow(() -> folder.corrupt("it is partitioned by " + name + ", which is no column")))
                .toList();
    }

    List<ListedField> columns() {
        return columns;
    }

    List<ListedField> partitionColumns() {
        return partitionColumns;
    }

    /** Of a column, or of a field that lies within structs only. */
    List<String> physicalPath(ListedField field) {
        return Objects.requireNonNull(physicalPaths.get(field));
    }

    private List<ListedField> fields(JsonNode struct, List<String> parent) {
        var fields = new ArrayList<ListedField>();
        for (JsonNode field : struct.required("fields")) {
            String name = field.required("name").asText();
            JsonNode mapping = field.path("metadata");
            String physical = mappingMode.equals("none")
                    ? name
                    : mapping.required(MAPPING + "physicalName").asText();
            int id = mappingMode.equals("id") ? mapping.required(MAPPING + "id").asInt() : ListedField.NO_ID;
            List<String> path =
                    Stream.concat(parent.stream(), Stream.of(physical)).toList();
            fields.add(field(name, field.required("type"), id, path));
            physicalPaths.put(fields.getLast(), path);
        }
        return List.copyOf(fields);
    }

    private ListedField field(String name, JsonNode type, int id, List<String> path) {
        String kind = type.isTextual() ? type.asText() : type.required("type").asText();
        Function<String, ListedField> part = key -> field(name, type.required(key), ListedField.NO_ID, path);
        List<ListedField> children = switch (kind) {
            case "struct" -> fields(type, path);
            case "array" -> List.of(part.apply("elementType"));
            case "map" -> List.of(part.apply("keyType"), part.apply("valueType"));
            default -> List.of();
        };
        return ListedField.of(name, typeOf(name, kind, children), id, List.of(path.getLast()), children);
    }

    private DataType typeOf(String column, String kind, List<ListedField> children) {
        Matcher decimal = DECIMAL.matcher(kind);
        if (decimal.matches()) {
            return DataType.decimal(Integer.parseInt(decimal.group(1)), Integer.parseInt(decimal.group(2)));
        }
        return switch (kind) {
            case "void" -> DataType.NULL;
            case "boolean" -> DataType.BOOLEAN;
            case "byte" -> DataType.TINYINT;
            case "short" -> DataType.SMALLINT;
            case "integer" -> DataType.INTEGER;
            case "long" -> DataType.BIGINT;
            case "float" -> DataType.REAL;
            case "double" -> DataType.DOUBLE;
            case "date" -> DataType.DATE;
            case "timestamp" -> DataType.TIMESTAMPTZ;
            case "timestamp_ntz" -> DataType.TIMESTAMP;
            case "string" -> DataType.VARCHAR;
            case "binary" -> DataType.BLOB;
            case "variant" -> DataType.JSON;
            case "struct" ->
                DataType.struct(children.stream().map(ListedField::field).toList());
            case "array" -> DataType.list(children.getFirst().type());
            case "map" ->
                DataType.map(children.getFirst().type(), children.getLast().type());
            default -> throw folder.unsupported("the type " + kind + ", of its column " + column + ",");
        };
    }
}
