package dev.sheaf.datasource.parquet.meta;

import dev.sheaf.datasource.format.SchemaUnion;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.TypeKind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/**
 * The fields of a table of one or more files, and where each file keeps them.
 *
 * @param refusesClashes whether some column cannot be read only because its type differs between files
 */
public record TableLayout(List<Field> fields, List<TableFile> files, boolean refusesClashes) {
    /** See {@link SchemaUnion#unifies} for {@code unifies}. */
    public static TableLayout merge(List<Footer> footers, boolean unifies) {
        var union = new SchemaUnion();
        // Most files of a table have one schema, which is then matched and stored once.
        var mappings = new IdentityHashMap<FileSchema, Map<Integer, FileColumn>>();
        var files = new ArrayList<TableFile>();
        for (Footer footer : footers) {
            files.add(new TableFile(footer, mappings.computeIfAbsent(footer.schema(), _ -> add(footer, union))));
        }
        List<Field> fields = union.fields();
        boolean refusesClashes = false;
        for (int field = 0; field < fields.size() && !unifies; field++) {
            String clash = union.clash(field);
            if (clash != null) {
                var refusal = new FileColumn.Unsupported(fields.get(field).name(), clash, ErrorKind.INVALID);
                DataType type = fields.get(field).type();
                for (Map<Integer, FileColumn> columns : mappings.values()) {
                    columns.computeIfPresent(field, (_, column) -> refuseClashes(column, type, refusal));
                }
                refusesClashes = true;
            }
        }
        return new TableLayout(fields, List.copyOf(files), refusesClashes);
    }

    /** Of a struct, only the fields that clash are refused, since a query can read the others alone. */
    private static FileColumn refuseClashes(FileColumn column, DataType type, FileColumn refusal) {
        if (SchemaUnion.widens(column.type(), type)) {
            return column;
        }
        if (!(column instanceof NestedColumn struct) || type.kind() != TypeKind.STRUCT) {
            return refusal;
        }
        var children = new ArrayList<FileColumn>();
        for (Field child : struct.type().children()) {
            FileColumn stored = struct.children().get(children.size());
            children.add(refuseClashes(stored, type.child(type.indexOf(child.name())), refusal));
        }
        return new NestedColumn(struct.name(), struct.type(), struct.nesting(), List.copyOf(children));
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
