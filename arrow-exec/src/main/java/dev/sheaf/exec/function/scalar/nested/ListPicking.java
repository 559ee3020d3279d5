package dev.sheaf.exec.function.scalar.nested;

import static dev.sheaf.exec.function.scalar.Definition.function;
import static dev.sheaf.exec.function.scalar.nested.NestedRow.building;
import static dev.sheaf.exec.function.scalar.nested.NestedRow.each;
import static dev.sheaf.exec.function.scalar.nested.NestedTyping.LIST;
import static dev.sheaf.exec.type.DataType.BIGINT;
import static dev.sheaf.exec.type.DataType.BOOLEAN;
import static dev.sheaf.exec.type.DataType.VARCHAR;

import dev.sheaf.exec.function.kernel.KernelErrors;
import dev.sheaf.exec.function.kernel.Kernels;
import dev.sheaf.exec.function.scalar.Definition;
import dev.sheaf.exec.function.scalar.Overload;
import dev.sheaf.exec.function.scalar.Parameter;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.ElementOrder;
import java.util.List;

/** The functions that take some of a list's elements, or reorder them. Positions count from 1, or back from -1. */
public final class ListPicking {
    private static final Parameter TEXT =
            new Parameter("VARCHAR", argument -> argument.type().equals(VARCHAR) ? VARCHAR : null);

    private ListPicking() {}

    public static List<Overload> byPosition() {
        return List.of(
                function("list_extract", "The element at a position, or NULL if there is none: `l[i]`.")
                        .alias("list_element", "array_extract", "array_element", "element_at")
                        .takes(LIST)
                        .takes(BIGINT)
                        .returns("element", NestedTyping::elementOfFirst)
                        .neverFails()
                        .kernelWith(each(ListPicking::extract)),
                function("list_extract", "The character at a position, or empty text: `s[i]`.")
                        .alias("array_extract")
                        .takes(TEXT)
                        .takes(BIGINT)
                        .returns(VARCHAR)
                        .neverFails()
                        .kernelWith(each(row -> sliceText(row, row.number(1), row.number(1)))),
                function("list_slice", "The elements from one position to another: `l[a:b]`.")
                        .alias("array_slice")
                        .takes(LIST)
                        .takes(BIGINT, BIGINT)
                        .returnsTypeOf(0)
                        .neverFails()
                        .kernelWith(each(row -> slice(row, row.number(1), row.number(2)))),
                function("list_slice", "The same by a step, which may go backwards: `l[a:b:step]`.")
                        .alias("array_slice")
                        .takes(LIST)
                        .takes(BIGINT, BIGINT, BIGINT)
                        .returnsTypeOf(0)
                        .failsIf(call -> !call.isConstant(3, step -> step != 0))
                        .kernelWith(building(ListPicking::sliceByStep)),
                function("list_slice", "The characters from one position to another: `s[a:b]`.")
                        .alias("array_slice")
                        .takes(TEXT)
                        .takes(BIGINT, BIGINT)
                        .returns(VARCHAR)
                        .neverFails()
                        .kernelWith(each(row -> sliceText(row, row.number(1), row.number(2)))),
                ofList("array_pop_front", "list_pop_front", "The list without its first element.")
                        .kernelWith(each(row -> slice(row, 2, -1))),
                ofList("array_pop_back", "list_pop_back", "The list without its last element.")
                        .kernelWith(each(row -> slice(row, 1, -2))),
                function(
                                "list_select",
                                "The elements at the positions, with NULL for one that is not from 1 to the length.")
                        .alias("array_select")
                        .takes(LIST, NestedTyping.listOf(BIGINT))
                        .returnsTypeOf(0)
                        .kernelWith(building(ListPicking::select)),
                function("list_where", "The elements at which the second list is true.")
                        .alias("array_where")
                        .takes(LIST, NestedTyping.listOf(BOOLEAN))
                        .returnsTypeOf(0)
                        .kernelWith(building(ListPicking::where)));
    }

    public static List<Overload> reordering() {
        return List.of(
                ofList("list_reverse", "array_reverse", "The elements from last to first.")
                        .kernelWith(building(ListPicking::reverse)),
                function("list_sort", "Sorts `'ASC'` (the default) or `'DESC'`, `'NULLS LAST'` or `'NULLS FIRST'`.")
                        .alias("array_sort")
                        .takes(LIST)
                        .optionally(VARCHAR)
                        .optionally(VARCHAR)
                        .returnsTypeOf(0)
                        .failsIf(call -> call.arguments().size() > 1)
                        .kernelWith(building(row -> sort(row, choice(row, 1, "ASC", "DESC"), 2, false))),
                function("list_reverse_sort", "Sorts descending, `'NULLS LAST'` (the default) or `'NULLS FIRST'`.")
                        .alias("array_reverse_sort")
                        .takes(LIST)
                        .optionally(VARCHAR)
                        .returnsTypeOf(0)
                        .failsIf(call -> call.arguments().size() > 1)
                        .kernelWith(building(row -> sort(row, true, 1, false))),
                function("list_grade_up", "The elements' positions, in the order that `list_sort` gives them.")
                        .alias("array_grade_up", "grade_up")
                        .takes(LIST)
                        .optionally(VARCHAR)
                        .optionally(VARCHAR)
                        .returns(DataType.list(BIGINT))
                        .failsIf(call -> call.arguments().size() > 1)
                        .kernelWith(building(row -> sort(row, choice(row, 1, "ASC", "DESC"), 2, true))));
    }

    private static Definition ofList(String name, String alias, String description) {
        return function(name, description)
                .alias(alias)
                .takes(LIST)
                .returnsTypeOf(0)
                .neverFails();
    }

    /** A position that may count from the end, as one that counts from the start. */
    private static long fromStart(long position, int length) {
        return position < 0 ? position + length + 1 : position;
    }

    private static void extract(NestedRow row) {
        int length = row.length(0);
        long position = fromStart(row.number(1), length);
        row.set(row.elements(0), position >= 1 && position <= length ? row.start(0) + (int) position - 1 : -1);
    }

    private static void slice(NestedRow row, long first, long last) {
        int length = row.length(0);
        int skipped = Math.clamp(fromStart(first, length) - 1, 0, length);
        row.setView(
                row.elements(0),
                row.start(0) + skipped,
                Math.clamp(fromStart(last, length), skipped, length) - skipped);
    }

    private static void sliceText(NestedRow row, long first, long last) {
        String text = row.text(0);
        int length = text.codePointCount(0, text.length());
        int skipped = Math.clamp(fromStart(first, length) - 1, 0, length);
        int end = Math.clamp(fromStart(last, length), skipped, length);
        row.set(Scalar.ofText(text.substring(text.offsetByCodePoints(0, skipped), text.offsetByCodePoints(0, end))));
    }

    private static void sliceByStep(NestedRow row) {
        int length = row.length(0);
        int step = Math.clamp(row.number(3), -length - 1, length + 1);
        if (step == 0) {
            throw KernelErrors.data("The step of a slice cannot be zero");
        }
        long low = Math.max(fromStart(row.number(step > 0 ? 1 : 2), length), 1);
        long high = Math.min(fromStart(row.number(step > 0 ? 2 : 1), length), length);
        for (long position = step > 0 ? low : high; position >= low && position <= high; position += step) {
            row.addElement(0, row.start(0) + (int) position - 1);
        }
    }

    private static void select(NestedRow row) {
        for (int i = 0; i < row.length(1); i++) {
            addOrNull(row, chooser(row, i, "positions of list_select"));
        }
    }

    private static void where(NestedRow row) {
        for (int i = 0; i < row.length(1); i++) {
            if (chooser(row, i, "conditions of list_where") != 0) {
                addOrNull(row, i + 1L);
            }
        }
    }

    private static long chooser(NestedRow row, int index, String what) {
        if (row.elements(1).isNull(row.start(1) + index)) {
            throw KernelErrors.data("The " + what + " cannot be NULL");
        }
        return Kernels.longs(row.elements(1))[row.start(1) + index];
    }

    private static void addOrNull(NestedRow row, long position) {
        if (position >= 1 && position <= row.length(0)) {
            row.addElement(0, row.start(0) + (int) position - 1);
        } else {
            row.addNull();
        }
    }

    private static void reverse(NestedRow row) {
        for (int at = row.end(0) - 1, start = row.start(0); at >= start; at--) {
            row.addElement(0, at);
        }
    }

    private static void sort(NestedRow row, boolean descending, int nullsArgument, boolean givesPositions) {
        boolean nullsFirst = choice(row, nullsArgument, "NULLS LAST", "NULLS FIRST");
        ElementOrder order = row.sorted(0, descending);
        for (int i = 0; i < order.count(); i++) {
            int at = order.position(nullsFirst ? (i + order.valueCount()) % order.count() : i);
            if (givesPositions) {
                row.addNumber(at - row.start(0) + 1L);
            } else {
                row.addElement(0, at);
            }
        }
    }

    /** Whether an optional argument spells {@code other} and not the default. */
    private static boolean choice(NestedRow row, int argument, String byDefault, String other) {
        if (argument >= row.argumentCount()) {
            return false;
        }
        String text = row.text(argument);
        if (!text.equalsIgnoreCase(byDefault) && !text.equalsIgnoreCase(other)) {
            throw KernelErrors.data("list_sort takes '" + byDefault + "' or '" + other + "', not '" + text + "'");
        }
        return text.equalsIgnoreCase(other);
    }
}
