package dev.sheaf.datasource.parquet.meta;

import dev.sheaf.datasource.storage.StoredFile;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.exec.function.Argument;
import dev.sheaf.exec.function.cast.Coercions;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The fields of a table of one or more files, and where each file keeps them. */
public record TableLayout(List<Field> fields, List<TableFile> files) {
    /**
     * Matches the files' columns by name, in another case if need be. Fields come in order of first appearance, each
     * with the common type of its columns.
     */
    public static TableLayout merge(List<Footer> footers) {
        var merger = new Merger();
        // Most files of a table have one schema, which is then matched and stored once.
        var mappings = new HashMap<List<FileColumn>, Map<Integer, FileColumn>>();
        var files = new ArrayList<TableFile>();
        for (Footer footer : footers) {
            files.add(new TableFile(footer, mappings.computeIfAbsent(footer.columns(), _ -> merger.add(footer))));
        }
        return new TableLayout(merger.merged.stream().map(MergedField::field).toList(), List.copyOf(files));
    }

    private static final class Merger {
        final List<MergedField> merged = new ArrayList<>();
        private final Map<String, List<Integer>> fieldsByFoldedName = new HashMap<>();

        Map<Integer, FileColumn> add(Footer footer) {
            var columnsByField = new HashMap<Integer, FileColumn>();
            // Exact names go first, so that "id" cannot take the field that this file's "ID" matches.
            var unmatched = new ArrayList<FileColumn>();
            for (FileColumn column : footer.columns()) {
                if (!match(column, true, columnsByField)) {
                    unmatched.add(column);
                }
            }
            for (FileColumn column : unmatched) {
                if (!match(column, false, columnsByField)) {
                    namesakes(column).add(merged.size());
                    columnsByField.put(merged.size(), column);
                    merged.add(new MergedField(column.name()));
                }
            }
            columnsByField.forEach((field, column) -> merged.get(field).include(column, footer.file()));
            return columnsByField;
        }

        private boolean match(FileColumn column, boolean exactly, Map<Integer, FileColumn> columnsByField) {
            for (int field : namesakes(column)) {
                boolean fits = !exactly || merged.get(field).name.equals(column.name());
                if (fits && columnsByField.putIfAbsent(field, column) == null) {
                    return true;
                }
            }
            return false;
        }

        private List<Integer> namesakes(FileColumn column) {
            return fieldsByFoldedName.computeIfAbsent(column.name().toLowerCase(Locale.ROOT), _ -> new ArrayList<>());
        }
    }

    private static final class MergedField {
        final String name;
        private DataType type = DataType.NULL;
        private String typeSource = "";
        private boolean isUnsupported;

        MergedField(String name) {
            this.name = name;
        }

        void include(FileColumn column, StoredFile file) {
            if (column instanceof FileColumn.Unsupported) {
                isUnsupported = true;
                return;
            }
            DataType common = Coercions.common(List.of(Argument.of(type), Argument.of(column.type())));
            if (common == null) {
                throw file.error(
                        ErrorKind.INVALID,
                        "column '" + name + "' is " + column.type() + " here, but " + type + " in '" + typeSource + "'",
                        null);
            }
            if (!common.equals(type)) {
                type = common;
                typeSource = file.path();
            }
        }

        /** A field that cannot be read is listed all the same, so that {@code SELECT *} fails rather than omits it. */
        Field field() {
            return new Field(name, isUnsupported ? DataType.BLOB : type);
        }
    }
}
