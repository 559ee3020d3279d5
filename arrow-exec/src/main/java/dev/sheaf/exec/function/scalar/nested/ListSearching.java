package dev.sheaf.exec.function.scalar.nested;

import static dev.sheaf.exec.function.scalar.Definition.function;
import static dev.sheaf.exec.function.scalar.nested.NestedRow.each;
import static dev.sheaf.exec.function.scalar.nested.NestedTyping.LIST;
import static dev.sheaf.exec.function.scalar.nested.NestedTyping.meeting;
import static dev.sheaf.exec.type.DataType.BIGINT;
import static dev.sheaf.exec.type.DataType.BOOLEAN;
import static dev.sheaf.exec.type.DataType.INTEGER;

import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.exec.function.kernel.KernelErrors;
import dev.sheaf.exec.function.scalar.Overload;
import dev.sheaf.exec.function.scalar.Typing;
import dev.sheaf.exec.function.scalar.nested.NestedTyping.Role;
import dev.sheaf.exec.type.NestedReader;
import dev.sheaf.exec.vector.NestedWriter;
import java.util.Arrays;
import java.util.List;

/** The functions that measure a list, or look for its elements. Positions count from 1, or back from -1. */
public final class ListSearching {
    private static final Typing TWO_LISTS = meeting("BOOLEAN", _ -> BOOLEAN, Role.LIST, Role.LIST);

    private ListSearching() {}

    public static List<Overload> functions() {
        return List.of(
                function("len", "The number of elements.")
                        .alias("length", "array_length", "cardinality")
                        .takes(LIST)
                        .returns(BIGINT)
                        .neverFails()
                        .kernelWith(each(row -> row.set(row.elements(0).remaining()))),
                function("array_length", "The number of elements along a dimension, which must be 1.")
                        .takes(LIST)
                        .takes(BIGINT)
                        .returns(BIGINT)
                        .failsIf(call -> !call.isConstant(1, dimension -> dimension == 1))
                        .kernelWith(each(ListSearching::lengthOfDimension)),
                function("list_extract", "The element at a position, or NULL if there is none: `l[i]`.")
                        .alias("list_element", "array_extract", "element_at")
                        .takes(LIST)
                        .takes(BIGINT)
                        .returns("element", NestedTyping::elementOfFirst)
                        .neverFails()
                        .kernelWith(each(ListSearching::extract)),
                function("list_contains", "Whether an element equals the value.")
                        .alias("list_has", "array_contains", "array_has", "contains")
                        .typed(meeting("BOOLEAN", _ -> BOOLEAN, Role.LIST, Role.VALUE))
                        .neverFails()
                        .kernelWith(each(row -> row.set(positionOf(row.encoded(1), row.elements(0)) > 0))),
                function("list_position", "The first position of the value, which may be NULL, or else NULL.")
                        .alias("list_indexof", "array_position", "array_indexof")
                        .typed(meeting("INTEGER", _ -> INTEGER, Role.LIST, Role.VALUE))
                        .neverFails()
                        .seesNulls()
                        .kernelWith(each(ListSearching::position)),
                function("list_has_any", "Whether the lists share an element that is not NULL.")
                        .alias("array_has_any", "&&")
                        .typed(TWO_LISTS)
                        .neverFails()
                        .kernelWith(each(row -> row.set(anyElement(row, 1, 0, true)))),
                function("list_has_all", "Whether the first has each element of the second that is not NULL.")
                        .alias("array_has_all", "@>")
                        .typed(TWO_LISTS)
                        .neverFails()
                        .kernelWith(each(row -> row.set(!anyElement(row, 1, 0, false)))),
                function("<@", "`@>` with its sides swapped.")
                        .typed(TWO_LISTS)
                        .neverFails()
                        .kernelWith(each(row -> row.set(!anyElement(row, 0, 1, false)))),
                any(Comparison.EQUAL),
                any(Comparison.NOT_EQUAL),
                any(Comparison.LESS),
                any(Comparison.LESS_OR_EQUAL),
                any(Comparison.GREATER),
                any(Comparison.GREATER_OR_EQUAL));
    }

    private static Overload any(Comparison comparison) {
        String symbol = comparison.symbol();
        return function(symbol + " any", "The OR of `" + symbol + "` with each element: `x " + symbol + " ANY (l)`.")
                .typed(meeting("BOOLEAN", _ -> BOOLEAN, Role.VALUE, Role.LIST))
                .neverFails()
                .seesNulls()
                .kernelWith(each(row -> compareWithEach(row, comparison)));
    }

    /** A position that may count from the end, as one that counts from the start. */
    static long fromStart(long position, NestedReader unread) {
        return position < 0 ? position + unread.remaining() + 1 : position;
    }

    private static void lengthOfDimension(NestedRow row) {
        if (row.number(1) != 1) {
            throw KernelErrors.data("array_length supports only dimension 1, not " + row.number(1));
        }
        row.set(row.elements(0).remaining());
    }

    private static void extract(NestedRow row) {
        NestedReader elements = row.elements(0);
        long position = fromStart(row.number(1), elements);
        row.setIf(position > 0 && elements.advance(position), elements);
    }

    private static void position(NestedRow row) {
        int position = row.isNull(0) ? 0 : positionOf(row.encoded(1), row.elements(0));
        if (position > 0) {
            row.set(position);
        } else {
            row.setNull();
        }
    }

    /** Gives 0 if no element matches. */
    private static int positionOf(NestedWriter value, NestedReader elements) {
        for (int position = 1; elements.next(); position++) {
            if (elements.matches(value.data(), value.length())) {
                return position;
            }
        }
        return 0;
    }

    /** Whether the list {@code of} has a value whose presence in the list {@code within} is {@code isPresent}. */
    private static boolean anyElement(NestedRow row, int of, int within, boolean isPresent) {
        for (NestedReader values = row.elements(of); values.next(); ) {
            if (!values.isNull()
                    && (positionOf(row.scratch.clear().add(values), row.elements(within)) > 0) == isPresent) {
                return true;
            }
        }
        return false;
    }

    private static void compareWithEach(NestedRow row, Comparison comparison) {
        if (row.isNull(1)) {
            row.setNull();
            return;
        }
        NestedWriter value = row.encoded(0);
        boolean isUnknown = false;
        for (NestedReader each = row.elements(1); each.next(); ) {
            if (row.isNull(0) || each.isNull()) {
                isUnknown = true;
            } else if (comparison.holds(
                    Arrays.compareUnsigned(value.data(), 0, value.length(), each.data(), each.start(), each.end()))) {
                row.set(true);
                return;
            }
        }
        if (isUnknown) {
            row.setNull();
        } else {
            row.set(false);
        }
    }
}
