package dev.sheaf.exec.function.scalar.nested;

import static dev.sheaf.exec.function.scalar.Definition.function;
import static dev.sheaf.exec.function.scalar.nested.NestedRow.building;
import static dev.sheaf.exec.function.scalar.nested.NestedTyping.LIST;
import static dev.sheaf.exec.function.scalar.nested.NestedTyping.TWO_LISTS;
import static dev.sheaf.exec.function.scalar.nested.NestedTyping.meeting;

import dev.sheaf.exec.function.scalar.Definition;
import dev.sheaf.exec.function.scalar.Overload;
import dev.sheaf.exec.function.scalar.nested.NestedTyping.Role;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.ElementOrder;
import java.util.List;
import java.util.stream.Stream;

/** The functions that keep, drop or replace a list's elements by their values. The list's order stays. */
public final class ListSets {
    private ListSets() {}

    public static List<Overload> functions() {
        return List.of(
                function("list_distinct", "The first of each value, without NULLs.")
                        .alias("array_distinct")
                        .takes(LIST)
                        .returnsTypeOf(0)
                        .neverFails()
                        .kernelWith(building(row -> row.addElements(0, distinct(row, 0)))),
                function("list_intersect", "The distinct values of the first list that the second has, without NULLs.")
                        .alias("array_intersect")
                        .typed(TWO_LISTS)
                        .neverFails()
                        .seesNulls()
                        .kernelWith(building(ListSets::intersect)),
                function("list_except", "The distinct values of the first list that the second lacks, without NULLs.")
                        .alias("array_except")
                        .typed(TWO_LISTS)
                        .neverFails()
                        .kernelWith(building(row -> addDistinct(row, 0, 1, false))),
                function("list_union", "The distinct values of both lists, without NULLs.")
                        .alias("array_union")
                        .typed(TWO_LISTS)
                        .neverFails()
                        .kernelWith(building(row -> {
                            row.addElements(0, distinct(row, 0));
                            addDistinct(row, 1, 0, false);
                        })),
                editing("remove", "The elements that are distinct from the value, which may be NULL.", Role.VALUE),
                editing("remove_n", "The same, removing only the first so many.", Role.VALUE, Role.NUMBER),
                editing(
                        "replace",
                        "Replaces each element that is the first value, which may be NULL, by the second.",
                        Role.VALUE,
                        Role.VALUE),
                editing(
                        "replace_n",
                        "The same, replacing only the first so many.",
                        Role.VALUE,
                        Role.VALUE,
                        Role.NUMBER));
    }

    private static Overload editing(String verb, String description, Role... afterList) {
        Role[] roles = Stream.concat(Stream.of(Role.LIST), Stream.of(afterList)).toArray(Role[]::new);
        boolean isLimited = roles[roles.length - 1] == Role.NUMBER;
        Definition definition = function("array_" + verb, description).alias("list_" + verb);
        if (!isLimited) {
            definition.alias("array_" + verb + "_all", "list_" + verb + "_all");
        }
        boolean replaces = roles.length > 2 && roles[2] == Role.VALUE;
        return definition
                .typed(meeting("list", DataType::list, roles))
                .neverFails()
                .seesNulls()
                .kernelWith(building(row -> edit(row, replaces, isLimited)));
    }

    private static ElementOrder distinct(NestedRow row, int list) {
        ElementOrder order = row.sorted(list, false);
        order.removeRepeats();
        order.restoreListOrder();
        return order;
    }

    private static void intersect(NestedRow row) {
        if (row.isNull(0)) {
            row.setNull();
        } else {
            addDistinct(row, 0, 1, true);
        }
    }

    /** Adds the distinct values of the list {@code of} whose presence in the list {@code within} is {@code isPresent}. */
    private static void addDistinct(NestedRow row, int of, int within, boolean isPresent) {
        ElementOrder values = distinct(row, of);
        ElementOrder others = row.sorted(within, false);
        for (int rank = 0; rank < values.count(); rank++) {
            if (others.contains(row.elements(of), values.position(rank)) == isPresent) {
                row.addElement(of, values.position(rank));
            }
        }
    }

    private static void edit(NestedRow row, boolean replaces, boolean isLimited) {
        int last = row.argumentCount() - 1;
        if (row.isNull(0) || (isLimited && row.isNull(last))) {
            row.setNull();
            return;
        }
        long left = isLimited ? row.number(last) : Long.MAX_VALUE;
        int from = row.start(0);
        for (int at; left > 0 && (at = row.find(0, 1, from)) >= 0; from = at + 1, left--) {
            row.output().addAll(row.position(), row.elements(0), from, at - from);
            if (replaces) {
                row.add(2);
            }
        }
        row.output().addAll(row.position(), row.elements(0), from, row.end(0) - from);
    }
}
