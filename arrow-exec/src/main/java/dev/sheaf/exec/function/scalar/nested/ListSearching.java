package dev.sheaf.exec.function.scalar.nested;

import static dev.sheaf.exec.function.scalar.Definition.function;
import static dev.sheaf.exec.function.scalar.nested.NestedRow.building;
import static dev.sheaf.exec.function.scalar.nested.NestedRow.each;
import static dev.sheaf.exec.function.scalar.nested.NestedTyping.LIST;
import static dev.sheaf.exec.function.scalar.nested.NestedTyping.meeting;
import static dev.sheaf.exec.type.DataType.BIGINT;
import static dev.sheaf.exec.type.DataType.BOOLEAN;
import static dev.sheaf.exec.type.DataType.INTEGER;

import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.exec.function.kernel.KernelErrors;
import dev.sheaf.exec.function.kernel.Kernels;
import dev.sheaf.exec.function.scalar.Overload;
import dev.sheaf.exec.function.scalar.Typing;
import dev.sheaf.exec.function.scalar.nested.NestedTyping.Role;
import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.ListVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.ValueOrder;
import java.util.List;
import java.util.function.IntUnaryOperator;

/** The functions that measure a list, or look for its elements. */
public final class ListSearching {
    private static final Typing LIST_TEST = meeting("BOOLEAN", _ -> BOOLEAN, Role.LIST, Role.LIST);

    private ListSearching() {}

    public static List<Overload> measuring() {
        return List.of(
                function("len", "The number of elements.")
                        .alias("length", "array_length", "list_length", "cardinality")
                        .takes(LIST)
                        .returns(BIGINT)
                        .neverFails()
                        .kernel(ListSearching::lengths),
                function("array_length", "The number of elements along a dimension, which must be 1.")
                        .alias("list_length")
                        .takes(LIST)
                        .takes(BIGINT)
                        .returns(BIGINT)
                        .failsIf(call -> !call.isConstant(1, dimension -> dimension == 1))
                        .kernelWith(each(row -> row.set(lengthOfDimension(row, "array_length")))),
                bound(
                        "array_lower",
                        "The first position along a dimension, which must be 1, or NULL if the list is empty.",
                        _ -> 1),
                bound("array_upper", "The last position, likewise.", length -> length),
                function("array_empty", "Whether there is no element.")
                        .alias("list_empty", "empty")
                        .takes(LIST)
                        .returns(BOOLEAN)
                        .neverFails()
                        .kernelWith(each(row -> row.set(row.length(0) == 0))),
                function("array_ndims", "How many levels of lists the type has.")
                        .alias("list_ndims")
                        .takes(LIST)
                        .returns(BIGINT)
                        .neverFails()
                        .kernelWith(each(row -> row.set(depth(row.type(0))))),
                function(
                                "array_dims",
                                "The lengths of the list, of its first element and so on, or NULL if it is empty.")
                        .alias("list_dims")
                        .takes(LIST)
                        .returns(DataType.list(BIGINT))
                        .neverFails()
                        .kernelWith(building(ListSearching::dimensions)));
    }

    public static List<Overload> searching() {
        return List.of(
                function("list_contains", "Whether an element equals the value.")
                        .alias("list_has", "array_contains", "array_has", "contains")
                        .typed(meeting("BOOLEAN", _ -> BOOLEAN, Role.LIST, Role.VALUE))
                        .neverFails()
                        .kernelWith(each(row -> row.set(row.find(0, 1, row.start(0)) >= 0))),
                position("The first position of the value, which may be NULL, or else NULL.", Role.LIST, Role.VALUE),
                position("The same, looking from a position on.", Role.LIST, Role.VALUE, Role.NUMBER),
                function("array_positions", "Every position of the value, which may be NULL.")
                        .alias("list_positions")
                        .typed(meeting("INTEGER[]", _ -> DataType.list(INTEGER), Role.LIST, Role.VALUE))
                        .neverFails()
                        .seesNulls()
                        .kernelWith(building(ListSearching::positions)),
                function("list_has_any", "Whether the lists share an element that is not NULL.")
                        .alias("array_has_any", "arrays_overlap", "&&")
                        .typed(LIST_TEST)
                        .neverFails()
                        .kernelWith(each(row -> row.set(anyElement(row, 1, 0, true)))),
                function("list_has_all", "Whether the first has each element of the second that is not NULL.")
                        .alias("array_has_all", "@>")
                        .typed(LIST_TEST)
                        .neverFails()
                        .kernelWith(each(row -> row.set(!anyElement(row, 1, 0, false)))),
                function("<@", "`@>` with its sides swapped.")
                        .typed(LIST_TEST)
                        .neverFails()
                        .kernelWith(each(row -> row.set(!anyElement(row, 0, 1, false)))),
                any(Comparison.EQUAL),
                any(Comparison.NOT_EQUAL),
                any(Comparison.LESS),
                any(Comparison.LESS_OR_EQUAL),
                any(Comparison.GREATER),
                any(Comparison.GREATER_OR_EQUAL));
    }

    private static Overload bound(String name, String description, IntUnaryOperator ofLength) {
        return function(name, description)
                .takes(LIST)
                .takes(BIGINT)
                .returns(BIGINT)
                .failsIf(call -> !call.isConstant(1, dimension -> dimension == 1))
                .kernelWith(each(row -> {
                    row.set(ofLength.applyAsInt(lengthOfDimension(row, name)));
                    if (row.length(0) == 0) {
                        row.setNull();
                    }
                }));
    }

    private static Overload position(String description, Role... roles) {
        return function("list_position", description)
                .alias("list_indexof", "array_position", "array_indexof")
                .typed(meeting("INTEGER", _ -> INTEGER, roles))
                .neverFails()
                .seesNulls()
                .kernelWith(each(ListSearching::firstPosition));
    }

    private static Overload any(Comparison comparison) {
        String symbol = comparison.symbol();
        return function(symbol + " any", "The OR of `" + symbol + "` with each element: `x " + symbol + " ANY (l)`.")
                .typed(meeting("BOOLEAN", _ -> BOOLEAN, Role.VALUE, Role.LIST))
                .neverFails()
                .seesNulls()
                .kernelWith(each(row -> compareWithEach(row, comparison)));
    }

    /** The sizes of lists or maps. */
    static void lengths(FlatVector[] arguments, Selection selection, FlatVector result) {
        int[] lengths = ((ListVector) arguments[0]).lengths();
        long[] results = Kernels.longs(result);
        int[] rows = selection.rows();
        for (int i = 0; i < selection.count(); i++) {
            results[rows[i]] = lengths[rows[i]];
        }
    }

    private static int lengthOfDimension(NestedRow row, String function) {
        if (row.number(1) != 1) {
            throw KernelErrors.data(function + " supports only dimension 1, not " + row.number(1));
        }
        return row.length(0);
    }

    private static int depth(DataType type) {
        return type.kind() == TypeKind.LIST ? 1 + depth(type.element()) : 0;
    }

    private static void dimensions(NestedRow row) {
        if (row.length(0) == 0) {
            row.setNull();
        }
        FlatVector level = row.argument(0);
        int at = row.position();
        for (int left = depth(row.type(0)); left > 0 && !level.isNull(at); left--) {
            var lists = (ListVector) level;
            row.addNumber(lists.lengths()[at]);
            if (lists.lengths()[at] == 0) {
                return;
            }
            level = lists.elements();
            at = lists.starts()[at];
        }
    }

    private static void firstPosition(NestedRow row) {
        boolean hasStart = row.argumentCount() > 2;
        int skipped = hasStart ? Math.clamp(row.number(2), 1, row.length(0) + 1) - 1 : 0;
        int at = hasStart && row.isNull(2) ? -1 : row.find(0, 1, row.start(0) + skipped);
        if (at < 0) {
            row.setNull();
        } else {
            row.set(at - row.start(0) + 1L);
        }
    }

    private static void positions(NestedRow row) {
        if (row.isNull(0)) {
            row.setNull();
        }
        for (int at = row.find(0, 1, row.start(0)); at >= 0; at = row.find(0, 1, at + 1)) {
            row.addNumber(at - row.start(0) + 1L);
        }
    }

    /** Whether the list {@code of} has a value whose presence in the list {@code within} is {@code isPresent}. */
    private static boolean anyElement(NestedRow row, int of, int within, boolean isPresent) {
        FlatVector values = row.elements(of);
        DataType type = row.type(of).element();
        for (int at = row.start(of); at < row.end(of); at++) {
            Checkpoint.tick();
            if (!values.isNull(at)
                    && (NestedRow.find(type, row.elements(within), row.start(within), row.end(within), values, at) >= 0)
                            == isPresent) {
                return true;
            }
        }
        return false;
    }

    private static void compareWithEach(NestedRow row, Comparison comparison) {
        boolean isUnknown = row.isNull(1);
        FlatVector elements = row.elements(1);
        for (int at = row.start(1), end = row.end(1); at < end; at++) {
            if (row.isNull(0) || elements.isNull(at)) {
                isUnknown = true;
            } else if (comparison.holds(
                    ValueOrder.compare(row.type(0), row.argument(0), row.position(), elements, at))) {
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
