package dev.sheaf.datasource.json;

import dev.sheaf.datasource.format.StructParts;
import dev.sheaf.exec.type.Field;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A member of objects that is to be decoded.
 *
 * @param source its key and type
 * @param field its number in the table
 * @param isWhole whether its own value is wanted, and not only that of some parts
 * @param parts of a struct, the members that get vectors of their own: none, the wanted ones, or all if it is whole too
 */
record Member(Field source, int field, boolean isWhole, List<Member> parts) {
    /** A member of a struct that is decoded as one value, which has no number. */
    static Member whole(Field source) {
        return new Member(source, -1, true, List.of());
    }

    /** The members of rows that hold the wanted fields, in order. */
    static List<Member> of(JsonTable table, BitSet wanted) {
        List<Field> sources = table.columns().sources();
        return IntStream.range(0, sources.size())
                .filter(field -> wanted.get(field) || hasWantedPart(field, table.parts(), wanted))
                .mapToObj(field -> of(sources.get(field), field, wanted.get(field), table.parts(), wanted))
                .toList();
    }

    private static Member of(Field source, int field, boolean isWhole, StructParts layout, BitSet wanted) {
        var parts = new ArrayList<Member>();
        List<Integer> within = hasWantedPart(field, layout, wanted) ? layout.within(field) : List.of();
        for (int child = 0; child < within.size(); child++) {
            int part = within.get(child);
            if (isWhole || wanted.get(part) || hasWantedPart(part, layout, wanted)) {
                parts.add(of(source.type().children().get(child), part, isWhole || wanted.get(part), layout, wanted));
            }
        }
        return new Member(source, field, isWhole, parts);
    }

    private static boolean hasWantedPart(int field, StructParts layout, BitSet wanted) {
        return layout.firstParts().containsKey(field)
                && layout.within(field).stream()
                        .anyMatch(part -> wanted.get(part) || hasWantedPart(part, layout, wanted));
    }
}
