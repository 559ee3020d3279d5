package dev.sheaf.datasource.format;

import dev.sheaf.exec.name.Suggestions;
import dev.sheaf.exec.type.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** The value of a COPY option that lists columns, with commas between their names. */
public final class ColumnList {
    private ColumnList() {}

    public static List<Integer> positions(String option, String names, List<Field> fields) {
        List<String> known = fields.stream().map(Field::name).toList();
        var positions = new ArrayList<Integer>();
        for (String listed : names.isEmpty() ? new String[0] : names.split(",", -1)) {
            String name = listed.strip();
            int position = IntStream.range(0, known.size())
                    .filter(i -> known.get(i).strip().equalsIgnoreCase(name))
                    .findFirst()
                    .orElseThrow(() -> ReadOptions.invalid(
                            option,
                            "names " + name + ", which is not a written column" + Suggestions.hint(name, known)));
            if (positions.contains(position)) {
                throw ReadOptions.invalid(option, "names " + name + " twice");
            }
            positions.add(position);
        }
        return positions;
    }
}
