package dev.sheaf.datasource.parquet.meta;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.TypeKind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A layout with a field of its own for each field of a struct, at any depth outside lists and maps. A leaf among them
 * is read and pruned as any flat column is.
 *
 * @param firstParts for each struct field of {@code layout}, the first of the consecutive fields that it has become
 */
public record StructFields(TableLayout layout, Map<Integer, Integer> firstParts) {
    public static StructFields of(TableLayout whole, int first) {
        var fields = new ArrayList<>(whole.fields());
        fields.addAll(Collections.nCopies(first - fields.size(), new Field("", DataType.NULL)));
        var firstParts = new LinkedHashMap<Integer, Integer>();
        for (int field = 0; field < fields.size(); field++) {
            Field struct = fields.get(field);
            if (struct.type().kind() == TypeKind.STRUCT) {
                firstParts.put(field, fields.size());
                struct.type()
                        .children()
                        .forEach(child -> fields.add(new Field(struct.name() + "." + child.name(), child.type())));
            }
        }
        var mappings = new IdentityHashMap<Map<Integer, FileColumn>, Map<Integer, FileColumn>>();
        List<TableFile> files = whole.files().stream()
                .map(file -> file.withColumns(
                        mappings.computeIfAbsent(file.columnsByField(), each -> extend(each, fields, firstParts))))
                .toList();
        return new StructFields(new TableLayout(List.copyOf(fields), files, whole.refusesClashes()), firstParts);
    }

    private static Map<Integer, FileColumn> extend(
            Map<Integer, FileColumn> columns, List<Field> fields, Map<Integer, Integer> firstParts) {
        var extended = new HashMap<>(columns);
        firstParts.forEach((field, firstPart) -> {
            List<Field> children = fields.get(field).type().children();
            for (int i = 0; i < children.size() && extended.get(field) instanceof NestedColumn struct; i++) {
                int child = struct.type().indexOf(children.get(i).name());
                if (child >= 0) {
                    extended.put(firstPart + i, struct.children().get(child));
                }
            }
        });
        return extended;
    }
}
