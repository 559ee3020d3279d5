package dev.sheaf.datasource.parquet.meta;

import dev.sheaf.datasource.format.StructParts;
import dev.sheaf.exec.type.Field;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/**
 * A layout with a field of its own for each field of a struct, at any depth outside lists and maps. A leaf among them
 * is read and pruned as any flat column is.
 */
public record StructFields(TableLayout layout, StructParts parts) {
    public static StructFields of(TableLayout whole, int first) {
        StructParts parts = StructParts.of(whole.fields(), first);
        var mappings = new IdentityHashMap<Map<Integer, FileColumn>, Map<Integer, FileColumn>>();
        List<TableFile> files = whole.files().stream()
                .map(file ->
                        file.withColumns(mappings.computeIfAbsent(file.columnsByField(), each -> extend(each, parts))))
                .toList();
        return new StructFields(new TableLayout(parts.fields(), files, whole.refusesClashes()), parts);
    }

    private static Map<Integer, FileColumn> extend(Map<Integer, FileColumn> columns, StructParts parts) {
        var extended = new HashMap<>(columns);
        parts.firstParts().forEach((field, firstPart) -> {
            List<Field> children = parts.fields().get(field).type().children();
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
