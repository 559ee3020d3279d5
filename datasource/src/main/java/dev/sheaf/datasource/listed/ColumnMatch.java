package dev.sheaf.datasource.listed;

import dev.sheaf.datasource.parquet.meta.FileColumn;
import dev.sheaf.datasource.parquet.meta.Footer;
import dev.sheaf.datasource.parquet.meta.LeafColumn;
import dev.sheaf.datasource.parquet.meta.NestedColumn;
import dev.sheaf.datasource.parquet.meta.StoredConversion;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.Uuids;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds a table's fields among the columns of one file, at any depth. What it gives has the table's names and order, so
 * only types are left to convert. A column that is not the field, or a narrower form of it, cannot be read.
 */
final class ColumnMatch {
    private final Footer footer;

    private ColumnMatch(Footer footer) {
        this.footer = footer;
    }

    /** For each field, its column, or else its default. The same holds for all files of one schema. */
    static Map<Integer, FileColumn> of(List<ListedField> fields, Footer footer) {
        List<String> names = footer.columns().stream().map(FileColumn::name).toList();
        List<FileColumn> found = new ColumnMatch(footer).match(fields, names, footer.columns());
        return IntStream.range(0, fields.size()).boxed().collect(Collectors.toMap(field -> field, found::get));
    }

    /** Matches the columns of the file, or the fields of one of its structs. */
    private List<FileColumn> match(List<ListedField> fields, List<String> names, List<FileColumn> stored) {
        var byId = new HashMap<Integer, FileColumn>();
        var byName = new HashMap<String, FileColumn>();
        var inAnyCase = new TreeMap<String, FileColumn>(String.CASE_INSENSITIVE_ORDER);
        for (int i = 0; i < stored.size(); i++) {
            FileColumn column = stored.get(i);
            Optional.ofNullable(footer.fieldId(column)).ifPresent(id -> byId.put(id, column));
            byName.put(names.get(i), column);
            inAnyCase.putIfAbsent(names.get(i), column);
        }
        if (byId.isEmpty()
                && fields.stream().allMatch(field -> field.storedNames().isEmpty())) {
            return fields.stream()
                    .map(field ->
                            refusal(field, "cannot be found: the file has no field ids, and its table maps no names"))
                    .toList();
        }
        var matched = new ArrayList<FileColumn>();
        for (ListedField field : fields) {
            FileColumn column;
            if (field.id() == ListedField.NO_ID) {
                column = Optional.ofNullable(named(field, byName)).orElse(named(field, inAnyCase));
            } else {
                column = byId.isEmpty() ? named(field, byName) : byId.get(field.id());
            }
            matched.add(
                    column != null
                            ? fit(column, field)
                            : new FileColumn.Constant(field.name(), field.fromLogged(field.absent())));
        }
        return matched;
    }

    private static @Nullable FileColumn named(ListedField field, Map<String, FileColumn> columns) {
        return field.storedNames().stream()
                .map(columns::get)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }

    private FileColumn fit(FileColumn stored, ListedField field) {
        FileColumn fitted = switch (stored) {
            case LeafColumn leaf -> fitLeaf(leaf, field.loggedType());
            case NestedColumn nested when field.loggedType().equals(DataType.JSON) -> fitVariant(nested);
            case NestedColumn nested when nested.type().equals(DataType.JSON) -> null;
            case NestedColumn nested -> nested.type().kind() == field.type().kind() ? fitNested(nested, field) : null;
            default -> stored;
        };
        return fitted != null
                ? fitted
                : refusal(field, "is " + stored.type() + " in the file, but " + field.loggedType() + " in its table");
    }

    /** Spark has written variants as plain structs. */
    private static @Nullable NestedColumn fitVariant(NestedColumn stored) {
        boolean isVariant =
                stored.type().equals(DataType.JSON) || stored.type().indexOf(NestedColumn.VARIANT_METADATA) >= 0;
        return isVariant ? new NestedColumn(stored.name(), DataType.JSON, stored.nesting(), stored.children()) : null;
    }

    private NestedColumn fitNested(NestedColumn stored, ListedField field) {
        FileColumn first = stored.children().getFirst();
        return switch (field.type().kind()) {
            case LIST ->
                rebuild(
                        stored,
                        stored.type().children(),
                        List.of(fit(first, field.children().getFirst())));
            case MAP -> {
                var entry = (NestedColumn) first;
                List<FileColumn> pair = List.of(
                        fit(entry.children().getFirst(), field.children().getFirst()),
                        fit(entry.children().getLast(), field.children().getLast()));
                NestedColumn fitted = rebuild(entry, stored.type().children(), pair);
                DataType type =
                        DataType.map(pair.getFirst().type(), pair.getLast().type());
                yield new NestedColumn(stored.name(), type, stored.nesting(), List.of(fitted));
            }
            default -> fitStruct(stored, field);
        };
    }

    private NestedColumn fitStruct(NestedColumn stored, ListedField struct) {
        List<String> storedNames =
                stored.type().children().stream().map(Field::name).toList();
        var children = new ArrayList<>(match(struct.children(), storedNames, stored.children()));
        var names = new ArrayList<>(struct.type().children());
        if (children.stream().allMatch(FileColumn.Constant.class::isInstance)) {
            // Only a stored field tells where the struct is NULL. The cast to the table's type drops it again.
            names.add(new Field("", DataType.NULL));
            children.add(stored.children().getFirst());
        }
        return rebuild(stored, names, children);
    }

    private static NestedColumn rebuild(NestedColumn stored, List<Field> names, List<FileColumn> children) {
        List<Field> fields = IntStream.range(0, children.size())
                .mapToObj(i -> new Field(names.get(i).name(), children.get(i).type()))
                .toList();
        var type = new DataType(stored.type().kind(), 0, 0, fields);
        return new NestedColumn(stored.name(), type, stored.nesting(), List.copyOf(children));
    }

    /** Writers often leave out an annotation, and INT96 has none. There the log says what the bits mean. */
    private static @Nullable LeafColumn fitLeaf(LeafColumn leaf, DataType logged) {
        DataType stored = leaf.type();
        if (stored.equals(logged) || widens(stored, logged)) {
            return leaf;
        }
        if (stored.equals(DataType.TIMESTAMP_NS) && isMicros(logged)) {
            return leaf.as(logged, StoredConversion.NANOS_TO_MICROS);
        }
        boolean isUuid = logged.equals(DataType.UUID) && leaf.byteWidth() == Uuids.BYTES;
        boolean hasSameBits = (isMicros(stored) && isMicros(logged))
                || (isString(stored) && (isUuid || logged.equals(DataType.VARCHAR) || logged.equals(DataType.BLOB)));
        return hasSameBits ? leaf.as(logged, leaf.conversion()) : null;
    }

    /** Whether a cast gives each value exactly, or fails. */
    private static boolean widens(DataType stored, DataType logged) {
        if (stored.isNumeric() && logged.isNumeric()) {
            return logged.equals(DataType.DOUBLE)
                    || (!stored.isFloating() && !logged.isFloating() && stored.scale() <= logged.scale());
        }
        return stored.equals(DataType.NULL)
                || (stored.equals(DataType.DATE) && logged.isLocalTime())
                || (stored.equals(DataType.TIMESTAMP) && logged.equals(DataType.TIMESTAMP_NS));
    }

    private static boolean isMicros(DataType type) {
        return type.equals(DataType.TIMESTAMP) || type.equals(DataType.TIMESTAMPTZ);
    }

    private static boolean isString(DataType type) {
        return type.isBytes() && !type.isNested();
    }

    private static FileColumn refusal(ListedField field, String reason) {
        return new FileColumn.Unsupported(field.name(), reason, ErrorKind.FILE);
    }
}
