package dev.sheaf.datasource.format;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.exec.function.Argument;
import dev.sheaf.exec.function.cast.Coercions;
import dev.sheaf.exec.limit.ColumnCount;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.storage.StoredFile;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Merges the columns of several files into the fields of one table. Columns match by name, in another case if need be.
 * Fields come in order of first appearance, each with the common type of its columns.
 *
 * <p>Types without a common one {@linkplain #clash clash}. The field then has a type that all can be cast to, which is
 * text wherever they differ, and it may be read only if the user has {@linkplain #unifies asked for that}.
 */
public final class SchemaUnion {
    private final List<MergedField> merged = new ArrayList<>();
    private final Map<String, List<Integer>> fieldsByFoldedName = new HashMap<>();

    /** Returns the position among {@code columns} of each field that the file has. */
    public Map<Integer, Integer> add(StoredFile file, List<Field> columns) {
        var columnsByField = new LinkedHashMap<Integer, Integer>();
        // Exact names go first, so that "id" cannot take the field that this file's "ID" matches.
        var unmatched = new ArrayList<Integer>();
        for (int column = 0; column < columns.size(); column++) {
            if (!match(columns.get(column).name(), column, true, columnsByField)) {
                unmatched.add(column);
            }
        }
        for (int column : unmatched) {
            String name = columns.get(column).name();
            if (!match(name, column, false, columnsByField)) {
                namesakes(name).add(merged.size());
                columnsByField.put(merged.size(), column);
                merged.add(new MergedField(name));
                checkWidth(file, merged.size());
            }
        }
        columnsByField.forEach(
                (field, column) -> merged.get(field).include(columns.get(column).type(), file));
        return columnsByField;
    }

    public static void checkWidth(StoredFile file, int columns) {
        if (columns > ColumnCount.MAX) {
            throw file.error(ErrorKind.RESOURCE, "it has too many columns: the limit is " + ColumnCount.MAX, null);
        }
    }

    /** A field that cannot be read is listed all the same, so that {@code SELECT *} fails rather than omits it. */
    public void markUnreadable(int field) {
        merged.get(field).isUnreadable = true;
    }

    public List<Field> fields() {
        return merged.stream()
                .map(field -> new Field(field.name, field.isUnreadable ? DataType.BLOB : field.type))
                .toList();
    }

    /** Null if the field's columns have a common type. Otherwise it completes "column x ...". */
    public @Nullable String clash(int field) {
        return merged.get(field).clash;
    }

    /** Whether fields whose types clash may be read. */
    public static boolean unifies(ReadOptions options) {
        return options.flag("union_by_name").orElse(false);
    }

    /** Whether a column, or a part of one, becomes {@code field} without the help of {@link #unifies}. */
    public static boolean widens(DataType column, DataType field) {
        return field.equals(common(field, column));
    }

    private static @Nullable DataType common(DataType first, DataType second) {
        return Coercions.common(List.of(Argument.of(first), Argument.of(second)));
    }

    private static DataType unify(DataType first, DataType second) {
        DataType common = common(first, second);
        if (common != null) {
            return common;
        }
        if (first.kind() == second.kind()) {
            return unifyChildren(first, second);
        }
        DataType other = first.equals(DataType.BOOLEAN) ? second : first;
        boolean hasBoolean = first.equals(DataType.BOOLEAN) || second.equals(DataType.BOOLEAN);
        if (hasBoolean && other.isNumeric()) {
            return other;
        }
        return Set.of(first, second).equals(Set.of(DataType.VARCHAR, DataType.BLOB)) ? DataType.BLOB : DataType.VARCHAR;
    }

    private static DataType unifyChildren(DataType first, DataType second) {
        var children = new ArrayList<>(first.children());
        for (Field child : second.children()) {
            int index = first.indexOf(child.name());
            if (index < 0) {
                children.add(child);
            } else {
                children.set(index, new Field(children.get(index).name(), unify(first.child(index), child.type())));
            }
        }
        return new DataType(first.kind(), 0, 0, List.copyOf(children));
    }

    /** Unless {@code union_by_name} is false, a column that a file lacks is NULL there. */
    public static void checkComplete(StoredFile file, int columns, List<Field> fields, ReadOptions options) {
        if (columns < fields.size() && !options.flag("union_by_name").orElse(true)) {
            throw file.error(
                    ErrorKind.INVALID,
                    "it has " + columns + " of the table's " + fields.size() + " columns, and union_by_name is false",
                    null);
        }
    }

    private boolean match(String name, int column, boolean exactly, Map<Integer, Integer> columnsByField) {
        for (int field : namesakes(name)) {
            boolean fits = !exactly || merged.get(field).name.equals(name);
            if (fits && columnsByField.putIfAbsent(field, column) == null) {
                return true;
            }
        }
        return false;
    }

    private List<Integer> namesakes(String name) {
        return fieldsByFoldedName.computeIfAbsent(name.toLowerCase(Locale.ROOT), _ -> new ArrayList<>());
    }

    private static final class MergedField {
        final String name;
        DataType type = DataType.NULL;
        boolean isUnreadable;

        @Nullable
        String clash;

        private String typeSource = "";

        MergedField(String name) {
            this.name = name;
        }

        void include(DataType stored, StoredFile file) {
            if (clash == null && common(type, stored) == null) {
                clash = "is " + type + " in '" + typeSource + "', but " + stored + " in '" + file.path()
                        + "': union_by_name = true reads them as one type";
            }
            DataType common = unify(type, stored);
            if (!common.equals(type)) {
                type = common;
                typeSource = file.path();
            }
        }
    }
}
