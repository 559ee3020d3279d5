package dev.sheaf.exec.function.scalar.nested;

import static dev.sheaf.exec.function.scalar.Definition.function;
import static dev.sheaf.exec.function.scalar.nested.NestedRow.building;
import static dev.sheaf.exec.function.scalar.nested.NestedRow.each;
import static dev.sheaf.exec.function.scalar.nested.NestedTyping.LIST;
import static dev.sheaf.exec.function.scalar.nested.NestedTyping.anyNumberOf;
import static dev.sheaf.exec.function.scalar.nested.NestedTyping.meeting;
import static dev.sheaf.exec.type.DataType.BIGINT;
import static dev.sheaf.exec.type.DataType.VARCHAR;

import dev.sheaf.exec.function.kernel.KernelErrors;
import dev.sheaf.exec.function.scalar.Overload;
import dev.sheaf.exec.function.scalar.Parameter;
import dev.sheaf.exec.function.scalar.Typing;
import dev.sheaf.exec.function.scalar.nested.NestedTyping.Role;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.NestedReader;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.vector.NestedWriter;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** The functions that make a list, from values or from other lists. */
public final class ListBuilding {
    private static final Typing JOINED = meeting("list", DataType::list, Role.LIST, Role.LIST);
    private static final Typing APPENDED = meeting("list", DataType::list, Role.LIST, Role.VALUE);
    private static final Typing PREPENDED = meeting("list", DataType::list, Role.VALUE, Role.LIST);
    private static final Parameter LIST_OF_LISTS = new Parameter(
            "list",
            argument -> argument.type().kind() == TypeKind.LIST
                            && argument.type().element().kind() == TypeKind.LIST
                    ? argument.type()
                    : null);

    private ListBuilding() {}

    public static List<Overload> assembling() {
        return List.of(
                function("list_value", "The list of the values: `[a, b]`.")
                        .alias("list_pack", "make_array")
                        .typed(anyNumberOf(Role.VALUE))
                        .neverFails()
                        .seesNulls()
                        .kernelWith(building(
                                row -> IntStream.range(0, row.argumentCount()).forEach(row::add))),
                function("list_concat", "Joins the lists that are not NULL.")
                        .alias("list_cat", "array_concat", "array_cat")
                        .typed(anyNumberOf(Role.LIST))
                        .neverFails()
                        .seesNulls()
                        .kernelWith(building(ListBuilding::concatenate)),
                function("list_append", "Adds a value at the end. A NULL list counts as empty.")
                        .alias("array_append", "array_push_back")
                        .typed(APPENDED)
                        .neverFails()
                        .seesNulls()
                        .kernelWith(building(ListBuilding::append)),
                function("list_prepend", "Adds a value at the start. A NULL list counts as empty.")
                        .alias("array_prepend")
                        .typed(PREPENDED)
                        .neverFails()
                        .seesNulls()
                        .kernelWith(building(ListBuilding::prepend)),
                joining("Joins two lists.", JOINED, ListBuilding::concatenate),
                joining("Adds a value at the end.", APPENDED, ListBuilding::append),
                joining("Adds a value at the start.", PREPENDED, ListBuilding::prepend),
                function("flatten", "Joins the lists in a list.")
                        .takes(LIST_OF_LISTS)
                        .returns("list", NestedTyping::elementOfFirst)
                        .neverFails()
                        .kernelWith(building(ListBuilding::flatten)));
    }

    public static List<Overload> rearranging() {
        return List.of(
                function("list_slice", "The elements from one position to another: `l[a:b]`.")
                        .alias("array_slice")
                        .takes(LIST)
                        .takes(BIGINT, BIGINT)
                        .returnsTypeOf(0)
                        .neverFails()
                        .kernelWith(building(ListBuilding::slice)),
                function("list_reverse", "The elements from last to first.")
                        .alias("array_reverse")
                        .takes(LIST)
                        .returnsTypeOf(0)
                        .neverFails()
                        .kernelWith(building(ListBuilding::reverse)),
                function("list_sort", "Sorts `'ASC'` (the default) or `'DESC'`, `'NULLS LAST'` or `'NULLS FIRST'`.")
                        .alias("array_sort")
                        .takes(LIST)
                        .optionally(VARCHAR)
                        .optionally(VARCHAR)
                        .returnsTypeOf(0)
                        .failsIf(call -> call.arguments().size() > 1)
                        .kernelWith(building(row ->
                                sort(row, choice(row, 1, "ASC", "DESC"), choice(row, 2, "NULLS LAST", "NULLS FIRST")))),
                function("list_reverse_sort", "Sorts descending, with NULLs last.")
                        .alias("array_reverse_sort")
                        .takes(LIST)
                        .returnsTypeOf(0)
                        .neverFails()
                        .kernelWith(building(row -> sort(row, true, false))),
                function("list_distinct", "The first of each value, without NULLs.")
                        .alias("array_distinct")
                        .takes(LIST)
                        .returnsTypeOf(0)
                        .neverFails()
                        .kernelWith(building(row -> row.sorted(row.elements(0)).writeDistinct(row.writer))),
                function("array_remove", "The elements that are distinct from the value, which may be NULL.")
                        .typed(APPENDED)
                        .neverFails()
                        .seesNulls()
                        .kernelWith(each(ListBuilding::remove)));
    }

    private static Overload joining(String description, Typing typing, Consumer<NestedRow> function) {
        return function("||", description).typed(typing).neverFails().kernelWith(building(function));
    }

    private static void concatenate(NestedRow row) {
        for (int i = 0; i < row.argumentCount(); i++) {
            row.addElements(i);
        }
    }

    private static void append(NestedRow row) {
        row.addElements(0);
        row.add(1);
    }

    private static void prepend(NestedRow row) {
        row.add(0);
        row.addElements(1);
    }

    private static void flatten(NestedRow row) {
        for (NestedReader lists = row.elements(0); lists.next(); ) {
            if (!lists.isNull()) {
                for (NestedReader elements = row.children(lists); elements.next(); ) {
                    row.writer.add(elements);
                }
            }
        }
    }

    private static void slice(NestedRow row) {
        NestedReader elements = row.elements(0);
        long first = ListSearching.fromStart(row.number(1), elements);
        long last = ListSearching.fromStart(row.number(2), elements);
        for (long position = 1; position <= last && elements.next(); position++) {
            if (position >= first) {
                row.writer.add(elements);
            }
        }
    }

    /** Lays the list out once, and then overwrites it from the end. */
    private static void reverse(NestedRow row) {
        row.addElements(0);
        int end = row.writer.length();
        for (NestedReader elements = row.elements(0); elements.next(); ) {
            int length = elements.end() - elements.start();
            end -= length;
            System.arraycopy(elements.data(), elements.start(), row.writer.data(), end, length);
        }
    }

    private static void sort(NestedRow row, boolean descending, boolean nullsFirst) {
        ElementOrder order = row.sorted(row.elements(0));
        int values = order.valueCount();
        for (int i = 0; i < order.count(); i++) {
            int rank = nullsFirst ? (i + values) % order.count() : i;
            order.write(descending && rank < values ? values - 1 - rank : rank, row.writer);
        }
    }

    /** Whether an optional argument spells {@code other} and not the default. */
    private static boolean choice(NestedRow row, int argument, String byDefault, String other) {
        String text = argument < row.argumentCount() ? row.text(argument) : byDefault;
        if (!text.equalsIgnoreCase(byDefault) && !text.equalsIgnoreCase(other)) {
            throw KernelErrors.data("list_sort takes '" + byDefault + "' or '" + other + "', not '" + text + "'");
        }
        return text.equalsIgnoreCase(other);
    }

    private static void remove(NestedRow row) {
        if (row.isNull(0)) {
            row.setNull();
            return;
        }
        NestedWriter unwanted = row.encoded(1);
        for (NestedReader elements = row.elements(0); elements.next(); ) {
            if (!elements.matches(unwanted.data(), unwanted.length())) {
                row.writer.add(elements);
            }
        }
        row.setWritten();
    }
}
