package dev.sheaf.datasource.format;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.TypeKind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * A table's fields, and after them a field of its own for each field of a struct, at any depth outside lists and maps. This is
 * what {@code Table.withStructFields} gives.
 *
 * @param firstParts for each struct among {@code fields}, the first of the consecutive fields that it has become
 * @param paths for each of those, the names that lead to it from a row
 */
public record StructParts(List<Field> fields, Map<Integer, Integer> firstParts, Map<Integer, List<String>> paths) {
    /** With no struct taken apart. */
    public static StructParts none(List<Field> fields) {
        return new StructParts(fields, Map.of(), Map.of());
    }

    /** The parts are numbered from {@code first} on. Fields of NULLs fill any gap before that. */
    public static StructParts of(List<Field> whole, int first) {
        var fields = new ArrayList<>(whole);
        fields.addAll(Collections.nCopies(first - fields.size(), new Field("", DataType.NULL)));
        var firstParts = new LinkedHashMap<Integer, Integer>();
        var paths = new HashMap<Integer, List<String>>();
        for (int field = 0; field < fields.size(); field++) {
            Field struct = fields.get(field);
            if (struct.type().kind() == TypeKind.STRUCT) {
                firstParts.put(field, fields.size());
                for (Field child : struct.type().children()) {
                    var path = new ArrayList<>(paths.getOrDefault(field, List.of(struct.name())));
                    path.add(child.name());
                    paths.put(fields.size(), path);
                    fields.add(new Field(struct.name() + "." + child.name(), child.type()));
                }
            }
        }
        return new StructParts(List.copyOf(fields), firstParts, paths);
    }

    public boolean isEmpty() {
        return firstParts.isEmpty();
    }

    /** The fields that a struct has become, or none. */
    public List<Integer> within(int field) {
        Integer first = firstParts.get(field);
        int count = fields.get(field).type().children().size();
        return first == null
                ? List.of()
                : IntStream.range(first, first + count).boxed().toList();
    }
}
