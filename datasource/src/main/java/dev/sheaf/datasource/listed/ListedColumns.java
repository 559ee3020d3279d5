package dev.sheaf.datasource.listed;

import dev.sheaf.datasource.format.StructParts;
import dev.sheaf.exec.type.Field;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The fields of a listed table by their numbers.
 *
 * @param firstPart the number from which the fields of structs follow the columns, or {@link #WHOLE}
 */
record ListedColumns(List<ListedField> columns, int firstPart, StructParts parts) {
    static final int WHOLE = -1;

    static ListedColumns of(List<ListedField> columns, int firstPart) {
        List<Field> whole = columns.stream().map(ListedField::field).toList();
        return new ListedColumns(
                columns, firstPart, firstPart == WHOLE ? StructParts.none(whole) : StructParts.of(whole, firstPart));
    }

    List<Field> fields() {
        return parts.fields();
    }

    /** Null for one that only fills a gap. */
    @Nullable
    ListedField get(int field) {
        if (field < columns.size()) {
            return columns.get(field);
        }
        for (int struct : parts.firstParts().keySet()) {
            int child = parts.within(struct).indexOf(field);
            if (child >= 0) {
                return Objects.requireNonNull(get(struct)).children().get(child);
            }
        }
        return null;
    }

    /** A default holds only where its struct is not NULL, so such a struct is read whole. */
    List<Integer> within(int field) {
        ListedField struct = get(field);
        return struct == null || struct.hasDefaultWithin() ? List.of() : parts.within(field);
    }
}
