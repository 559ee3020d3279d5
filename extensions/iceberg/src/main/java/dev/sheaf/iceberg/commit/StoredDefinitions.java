package dev.sheaf.iceberg.commit;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.iceberg.read.IcebergTypes;
import dev.sheaf.iceberg.write.StoredRows;
import dev.sheaf.iceberg.write.StoredTypes;
import dev.sheaf.logical.catalog.ColumnDefinition;
import dev.sheaf.logical.catalog.FileLayout;
import dev.sheaf.logical.catalog.TableDefinition;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.Literal;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * A table's definition as Iceberg metadata, so that it travels with the table to any catalog. Columns, NOT NULL and
 * comments are in the schema, where a column's id is its field's; the rest is in {@link DefinitionProperty}.
 */
final class StoredDefinitions {
    private static final int FORMAT_VERSION = 3;
    private static final String COMMENT = "comment";

    /**
     * Metadata and manifest lists are written whole in each commit, so what they list must not grow with age. Nor must the
     * newest manifest, which is written again with every few commits.
     */
    private static final Map<String, String> NEW_TABLE_PROPERTIES = Map.of(
            TableProperties.METADATA_PREVIOUS_VERSIONS_MAX,
            "10",
            TableProperties.MANIFEST_MIN_MERGE_COUNT,
            "16",
            TableProperties.MANIFEST_TARGET_SIZE_BYTES,
            String.valueOf(512 << 10));

    private StoredDefinitions() {}

    static TableDefinition read(TableMetadata table) {
        List<ColumnDefinition> columns = table.schema().columns().stream()
                .map(field -> ColumnDefinition.of(
                                field.fieldId(),
                                new Field(field.name(), StoredSchema.declaredType(field, table.properties())))
                        .withNotNull(field.isRequired())
                        .withComment(field.doc()))
                .toList();
        return DefinitionProperty.read(table.properties(), columns, table.lastColumnId())
                .withComment(table.properties().get(COMMENT));
    }

    static TableMetadata create(TableDefinition definition, FileLayout layout, String location) {
        var ids = new StoredSchema(0);
        List<NestedField> fields = described(ids.add(definition.fields()), definition);
        var properties = new HashMap<>(NEW_TABLE_PROPERTIES);
        properties.put(TableProperties.FORMAT_VERSION, String.valueOf(FORMAT_VERSION));
        properties.putAll(properties(definition, fields, ids));
        return checked(() -> {
            var schema = new Schema(fields);
            return TableMetadata.newTableMetadata(
                    schema,
                    StoredLayout.spec(layout, schema),
                    StoredLayout.order(layout, schema),
                    location,
                    properties);
        });
    }

    /** Empty if the files that exist cannot be read under {@code next}. See {@code TableEntry.redefined}. */
    static Optional<TableMetadata> evolve(TableMetadata table, TableDefinition next, Map<Integer, Scalar> added) {
        for (ColumnDefinition column : next.columns()) {
            NestedField old = table.schema().asStruct().field(column.id());
            boolean fits = old == null
                    ? canBeInitial(Objects.requireNonNull(added.get(column.id())), table)
                    : StoredSchema.declaredType(old, table.properties())
                            .equals(column.field().type());
            if (!fits) {
                return Optional.empty();
            }
        }
        return Optional.of(redefine(table, next, added));
    }

    /** For a table without rows. */
    static TableMetadata evolveEmpty(TableMetadata table, TableDefinition next) {
        return redefine(table, next, Map.of());
    }

    /** Gives {@code table} the definition of {@code model}, which is another version of it. */
    static TableMetadata redefineAs(TableMetadata model, TableMetadata table) {
        TableMetadata.Builder builder = TableMetadata.buildFrom(table)
                .setCurrentSchema(model.schema(), model.lastColumnId())
                .setDefaultSortOrder(model.sortOrder())
                .setProperties(model.properties());
        return (model.properties().containsKey(COMMENT) ? builder : builder.removeProperties(Set.of(COMMENT))).build();
    }

    /** Whether the schema, which is JSON, can give it to the rows from before its column. */
    private static boolean canBeInitial(Scalar value, TableMetadata table) {
        DataType type = value.type();
        return value.isNull()
                || (table.formatVersion() >= FORMAT_VERSION
                        && !type.isNested()
                        && !(type.isFloating() && !Double.isFinite(value.asDouble())));
    }

    private static TableMetadata redefine(TableMetadata table, TableDefinition next, Map<Integer, Scalar> added) {
        var ids = new StoredSchema(table.lastColumnId());
        var kept = new ArrayList<NestedField>();
        for (ColumnDefinition column : next.columns()) {
            NestedField old = table.schema().asStruct().field(column.id());
            kept.add(old == null ? newField(column, ids, added.get(column.id())) : old);
        }
        List<NestedField> fields = described(kept, next);
        return checked(() -> {
            var schema = new Schema(fields, table.schema().identifierFieldIds());
            StoredLayout.requirePartitionColumns(table, schema);
            TableMetadata.Builder builder = TableMetadata.buildFrom(table)
                    .setCurrentSchema(schema, ids.lastId())
                    .setDefaultSortOrder(StoredLayout.orderWithin(table, schema))
                    .setProperties(properties(next, fields, ids));
            return (next.comment() == null ? builder.removeProperties(Set.of(COMMENT)) : builder).build();
        });
    }

    private static NestedField newField(ColumnDefinition column, StoredSchema ids, @Nullable Scalar initial) {
        NestedField field = ids.add(List.of(column.field())).getFirst();
        if (initial == null || initial.isNull()) {
            return field;
        }
        Object value = StoredTypes.value(StoredRows.cast(initial, IcebergTypes.typeOf(field)));
        // A plain number would be taken for microseconds.
        Literal<?> literal = field.type().typeId() == Type.TypeID.TIMESTAMP_NANO
                ? Expressions.nanos(initial.low())
                : Expressions.lit(value);
        return NestedField.from(field).withInitialDefault(literal).build();
    }

    private static List<NestedField> described(List<NestedField> fields, TableDefinition definition) {
        return IntStream.range(0, fields.size())
                .mapToObj(i -> {
                    ColumnDefinition column = definition.columns().get(i);
                    return NestedField.from(fields.get(i))
                            .withName(column.name())
                            .isOptional(!column.notNull())
                            .withDoc(column.comment())
                            .build();
                })
                .toList();
    }

    private static Map<String, String> properties(
            TableDefinition definition, List<NestedField> fields, StoredSchema ids) {
        var properties = new HashMap<>(ids.properties());
        properties.put(
                DefinitionProperty.NAME,
                DefinitionProperty.write(
                        definition, fields.stream().map(NestedField::fieldId).toList()));
        if (definition.comment() != null) {
            properties.put(COMMENT, definition.comment());
        }
        return properties;
    }

    private static TableMetadata checked(Supplier<TableMetadata> builder) {
        try {
            return builder.get();
        } catch (ValidationException | IllegalArgumentException | IllegalStateException e) {
            throw new SheafException(ErrorKind.INVALID, "Iceberg cannot store this table: " + e.getMessage(), e);
        }
    }
}
