package dev.sheaf.exec.function.scalar.nested;

import static dev.sheaf.exec.function.scalar.Definition.function;
import static dev.sheaf.exec.function.scalar.nested.NestedRow.each;
import static dev.sheaf.exec.function.scalar.nested.NestedTyping.LIST;
import static dev.sheaf.exec.type.DataType.BIGINT;
import static dev.sheaf.exec.type.DataType.DOUBLE;
import static dev.sheaf.exec.type.DataType.VARCHAR;

import dev.sheaf.exec.function.cast.ExactNumbers;
import dev.sheaf.exec.function.kernel.KernelErrors;
import dev.sheaf.exec.function.scalar.Overload;
import dev.sheaf.exec.function.scalar.Parameter;
import dev.sheaf.exec.limit.TextLength;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.NestedReader;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.type.TypeKind;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** The functions that reduce a list's elements to one value. They pass over NULL elements, as aggregates do. */
public final class ListSummaries {
    private static final Parameter NUMBERS = new Parameter(
            "numbers",
            argument -> argument.type().kind() == TypeKind.LIST
                            && argument.type().element().isNumeric()
                    ? argument.type()
                    : null);
    private static final Parameter AS_TEXTS =
            new Parameter("list", argument -> LIST.coercion().apply(argument) == null ? null : DataType.list(VARCHAR));

    private ListSummaries() {}

    public static List<Overload> functions() {
        return List.of(
                extreme("list_min", "The least element.", -1),
                extreme("list_max", "The greatest element.", 1),
                function("list_sum", "The sum of the elements.")
                        .takes(NUMBERS)
                        .returns("number", arguments -> sumType(NestedTyping.elementOfFirst(arguments)))
                        .kernelWith(each(ListSummaries::sum)),
                function("list_avg", "The mean of the elements.")
                        .takes(new Parameter(
                                "numbers",
                                argument -> NUMBERS.coercion().apply(argument) == null ? null : DataType.list(DOUBLE)))
                        .returns(DOUBLE)
                        .neverFails()
                        .kernelWith(each(row -> addFloats(row, true))),
                function("list_unique", "The number of distinct elements.")
                        .alias("array_unique")
                        .takes(LIST)
                        .returns(BIGINT)
                        .neverFails()
                        .kernelWith(each(ListSummaries::countDistinct)),
                function("array_to_string", "The elements' text between separators. A third text stands for NULLs.")
                        .alias("array_join")
                        .takes(AS_TEXTS)
                        .takes(VARCHAR)
                        .optionally(VARCHAR)
                        .returns(VARCHAR)
                        .neverFails()
                        .kernelWith(each(ListSummaries::join)));
    }

    private static Overload extreme(String name, String description, int direction) {
        return function(name, description)
                .takes(LIST)
                .returns("element", NestedTyping::elementOfFirst)
                .neverFails()
                .kernelWith(each(row -> extreme(row, direction)));
    }

    private static void extreme(NestedRow row, int direction) {
        NestedReader each = row.elements(0);
        byte[] data = each.data();
        int start = 0;
        int end = 0;
        while (each.next()) {
            if (!each.isNull()
                    && (start == end
                            || direction * Arrays.compareUnsigned(data, each.start(), each.end(), data, start, end)
                                    > 0)) {
                start = each.start();
                end = each.end();
            }
        }
        row.setIf(each.open(data, start, end - start).next(), each);
    }

    private static DataType sumType(DataType element) {
        if (element.isDecimal()) {
            return DataType.decimal(DataType.MAX_PRECISION, element.scale());
        }
        return element.isFloating() ? DOUBLE : BIGINT;
    }

    private static void sum(NestedRow row) {
        DataType type = row.resultType();
        if (type.isFloating()) {
            addFloats(row, false);
            return;
        }
        boolean hasValue = false;
        long high = 0;
        long low = 0;
        for (NestedReader each = row.elements(0); each.next(); ) {
            if (!each.isNull()) {
                long sum = low + each.low();
                high = Math.addExact(high, each.high() + (Long.compareUnsigned(sum, low) < 0 ? 1 : 0));
                low = sum;
                hasValue = true;
            }
        }
        if (!ExactNumbers.fits(high, low, type)) {
            throw KernelErrors.overflow("the result of list_sum", type);
        }
        row.set(hasValue ? Scalar.ofBits(type, high, low) : Scalar.nullOf(type));
    }

    private static void addFloats(NestedRow row, boolean averages) {
        double sum = 0;
        int count = 0;
        for (NestedReader each = row.elements(0); each.next(); ) {
            if (!each.isNull()) {
                sum += Double.longBitsToDouble(each.low());
                count++;
            }
        }
        if (count == 0) {
            row.setNull();
        } else {
            row.set(Double.doubleToRawLongBits(averages ? sum / count : sum));
        }
    }

    private static void countDistinct(NestedRow row) {
        ElementOrder order = row.sorted(row.elements(0));
        row.set(IntStream.range(0, order.valueCount())
                .filter(order::isFirstOfItsValue)
                .count());
    }

    private static void join(NestedRow row) {
        String separator = row.text(1);
        var text = new StringBuilder();
        boolean isFirst = true;
        for (NestedReader each = row.elements(0); each.next(); ) {
            if (!each.isNull() || row.argumentCount() > 2) {
                text.append(isFirst ? "" : separator)
                        .append(each.isNull() ? row.text(2) : each.get(VARCHAR).asText());
                TextLength.check(text.length());
                isFirst = false;
            }
        }
        row.set(Scalar.ofText(text.toString()));
    }
}
