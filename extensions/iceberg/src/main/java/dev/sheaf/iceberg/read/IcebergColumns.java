package dev.sheaf.iceberg.read;

import dev.sheaf.datasource.listed.ListedField;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.mapping.MappedField;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types.NestedField;

/**
 * Every column that a table has had, by its id.
 *
 * @param schemas the newest first
 * @param mapping finds columns in files that were added to the table without field ids
 */
record IcebergColumns(List<Schema> schemas, NameMapping mapping) {
    static IcebergColumns of(TableMetadata metadata) {
        String names = metadata.properties().get(TableProperties.DEFAULT_NAME_MAPPING);
        return new IcebergColumns(
                Stream.concat(Stream.of(metadata.schema()), metadata.schemas().reversed().stream())
                        .toList(),
                names == null ? NameMapping.empty() : NameMappingParser.fromJson(names));
    }

    static IcebergColumns of(Schema schema) {
        return new IcebergColumns(List.of(schema), NameMapping.empty());
    }

    /** @param declared the names and types under which queries see the columns of {@code schema} */
    List<ListedField> listed(Schema schema, List<Field> declared) {
        return listed(schema.columns(), declared);
    }

    private List<ListedField> listed(List<NestedField> fields, List<Field> declared) {
        return IntStream.range(0, fields.size())
                .mapToObj(i -> listed(fields.get(i), declared.get(i)))
                .toList();
    }

    private ListedField listed(NestedField field, Field declared) {
        MappedField mapped = mapping.find(field.fieldId());
        return new ListedField(
                declared.name(),
                declared.type(),
                IcebergTypes.typeOf(field),
                field.fieldId(),
                mapped == null ? List.of() : mapped.names().stream().sorted().toList(),
                IcebergTypes.initialDefault(field),
                listed(IcebergTypes.children(field.type()), declared.type().children()));
    }

    /** The column that holds a field, which may have been dropped. A struct is cut down to the way to that field. */
    ListedField holding(int id) {
        Schema only = TypeUtil.select(
                withField(id)
                        .orElseThrow(() -> new SheafException(
                                ErrorKind.FILE,
                                "An Iceberg table deletes by the field " + id + ", which it never had")),
                Set.of(id));
        return listed(only, IcebergTypes.fields(only)).getFirst();
    }

    /** Whether the log's values of a field are finer than Sheaf's, and so of no use. */
    boolean isRounded(ListedField field) {
        return field.loggedType().equals(DataType.TIMESTAMPTZ)
                && withField(field.id())
                        .filter(schema -> IcebergTypes.isRounded(schema.findType(field.id())))
                        .isPresent();
    }

    private Optional<Schema> withField(int id) {
        return schemas.stream().filter(schema -> schema.findField(id) != null).findFirst();
    }
}
