package dev.sheaf.datasource.parquet.meta;

import dev.sheaf.datasource.format.SchemaUnion;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The fields of a table of one or more files, and where each file keeps them. */
public record TableLayout(List<Field> fields, List<TableFile> files) {
    public static TableLayout merge(List<Footer> footers) {
        var union = new SchemaUnion();
        // Most files of a table have one schema, which is then matched and stored once.
        var mappings = new HashMap<List<FileColumn>, Map<Integer, FileColumn>>();
        var files = new ArrayList<TableFile>();
        for (Footer footer : footers) {
            files.add(new TableFile(footer, mappings.computeIfAbsent(footer.columns(), _ -> add(footer, union))));
        }
        return new TableLayout(union.fields(), List.copyOf(files));
    }

    private static Map<Integer, FileColumn> add(Footer footer, SchemaUnion union) {
        List<FileColumn> columns = footer.columns();
        var columnsByField = new HashMap<Integer, FileColumn>();
        union.add(footer.file(), columns.stream().map(TableLayout::field).toList())
                .forEach((field, column) -> columnsByField.put(field, columns.get(column)));
        columnsByField.forEach((field, column) -> {
            if (column instanceof FileColumn.Unsupported) {
                union.markUnreadable(field);
            }
        });
        return columnsByField;
    }

    private static Field field(FileColumn column) {
        return new Field(column.name(), column instanceof FileColumn.Unsupported ? DataType.NULL : column.type());
    }
}
