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

/**
 * Merges the columns of several files into the fields of one table. Columns match by name, in another case if need be.
 * Fields come in order of first appearance, each with the common type of its columns.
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
        private String typeSource = "";

        MergedField(String name) {
            this.name = name;
        }

        void include(DataType stored, StoredFile file) {
            DataType common = Coercions.common(List.of(Argument.of(type), Argument.of(stored)));
            if (common == null) {
                throw file.error(
                        ErrorKind.INVALID,
                        "column '" + name + "' is " + stored + " here, but " + type + " in '" + typeSource + "'",
                        null);
            }
            if (!common.equals(type)) {
                type = common;
                typeSource = file.path();
            }
        }
    }
}
