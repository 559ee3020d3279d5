package dev.sheaf.exec.function.scalar.nested;

import static dev.sheaf.exec.function.scalar.Definition.function;
import static dev.sheaf.exec.function.scalar.nested.NestedRow.building;
import static dev.sheaf.exec.function.scalar.nested.NestedRow.each;
import static dev.sheaf.exec.type.DataType.DOUBLE;
import static dev.sheaf.exec.type.DataType.REAL;

import dev.sheaf.exec.function.Argument;
import dev.sheaf.exec.function.Signature;
import dev.sheaf.exec.function.kernel.KernelErrors;
import dev.sheaf.exec.function.scalar.Overload;
import dev.sheaf.exec.function.scalar.Parameter;
import dev.sheaf.exec.function.scalar.Typing;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.FlatVector;
import java.util.Collections;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import java.util.function.UnaryOperator;

/** Lists of numbers as vectors, such as embeddings. Two lists of REAL give a REAL, and any others a DOUBLE. */
public final class VectorFunctions {
    /** A measure of {@code length} numbers from {@code leftStart} and as many from {@code rightStart}. */
    @FunctionalInterface
    private interface Measure {
        double of(FixedVector left, int leftStart, FixedVector right, int rightStart, int length);

        default Measure then(DoubleUnaryOperator after) {
            return (left, leftStart, right, rightStart, length) ->
                    after.applyAsDouble(of(left, leftStart, right, rightStart, length));
        }
    }

    private static final Measure PRODUCT = VectorFunctions::innerProduct;
    private static final Measure COSINE = VectorFunctions::cosine;

    private VectorFunctions() {}

    public static List<Overload> functions() {
        return List.of(
                measure("distance", "The Euclidean distance.", VectorFunctions::distance, true, "<->"),
                measure(
                        "inner_product",
                        "The sum of the products.",
                        PRODUCT,
                        true,
                        "list_dot_product",
                        "array_dot_product"),
                measure(
                        "negative_inner_product",
                        "The inner product, negated.",
                        PRODUCT.then(product -> -product),
                        true,
                        "list_negative_dot_product",
                        "array_negative_dot_product"),
                measure("cosine_similarity", "The cosine of the angle, or NULL if they are empty.", COSINE, false),
                measure(
                        "cosine_distance",
                        "One minus the cosine similarity.",
                        COSINE.then(cosine -> 1 - cosine),
                        false,
                        "<=>"),
                function("array_cross_product", "The cross product of two vectors of three numbers.")
                        .typed(typing("numbers", DataType::list))
                        .kernelWith(building(VectorFunctions::crossProduct)));
    }

    private static Overload measure(
            String name, String description, Measure measure, boolean takesEmpty, String... aliases) {
        return function("list_" + name, description)
                .alias("array_" + name)
                .alias(aliases)
                .typed(typing("number", number -> number))
                .kernelWith(each(row -> {
                    int length = requireVectors(row);
                    if (length == 0 && !takesEmpty) {
                        row.setNull();
                    } else {
                        row.set(bits(
                                row,
                                measure.of(
                                        (FixedVector) row.elements(0),
                                        row.start(0),
                                        (FixedVector) row.elements(1),
                                        row.start(1),
                                        length)));
                    }
                }));
    }

    /** Beside a list of REAL, one of exact numbers becomes REAL too, so that a literal does not widen a column. */
    private static Typing typing(String resultLabel, UnaryOperator<DataType> result) {
        Parameter numbers = NestedTyping.listOf(DOUBLE);
        return new Typing("numbers, numbers", resultLabel, arguments -> {
            if (arguments.size() != 2
                    || arguments.stream().anyMatch(each -> numbers.coercion().apply(each) == null)) {
                return null;
            }
            List<DataType> types = arguments.stream().map(Argument::type).toList();
            DataType number =
                    types.contains(DataType.list(REAL)) && !types.contains(DataType.list(DOUBLE)) ? REAL : DOUBLE;
            return new Signature(Collections.nCopies(2, DataType.list(number)), result.apply(number));
        });
    }

    private static long bits(NestedRow row, double value) {
        return Double.doubleToRawLongBits(row.type(0).element().kind() == TypeKind.REAL ? (float) value : value);
    }

    /** Returns their length. */
    private static int requireVectors(NestedRow row) {
        if (row.length(0) != row.length(1)) {
            throw KernelErrors.data(
                    "Vectors must have the same length, not " + row.length(0) + " and " + row.length(1));
        }
        for (int vector = 0; vector < 2; vector++) {
            FlatVector elements = row.elements(vector);
            for (int at = row.start(vector); elements.mayHaveNulls() && at < row.end(vector); at++) {
                if (elements.isNull(at)) {
                    throw KernelErrors.data("The elements of a vector cannot be NULL");
                }
            }
        }
        return row.length(0);
    }

    private static double distance(FixedVector left, int leftStart, FixedVector right, int rightStart, int length) {
        double sum = 0;
        for (int i = 0; i < length; i++) {
            double difference = left.getDouble(leftStart + i) - right.getDouble(rightStart + i);
            sum += difference * difference;
        }
        return Math.sqrt(sum);
    }

    private static double innerProduct(FixedVector left, int leftStart, FixedVector right, int rightStart, int length) {
        double sum = 0;
        for (int i = 0; i < length; i++) {
            sum += left.getDouble(leftStart + i) * right.getDouble(rightStart + i);
        }
        return sum;
    }

    private static double cosine(FixedVector left, int leftStart, FixedVector right, int rightStart, int length) {
        double product = 0;
        double leftSquare = 0;
        double rightSquare = 0;
        for (int i = 0; i < length; i++) {
            double x = left.getDouble(leftStart + i);
            double y = right.getDouble(rightStart + i);
            product += x * y;
            leftSquare += x * x;
            rightSquare += y * y;
        }
        return Math.clamp(product / Math.sqrt(leftSquare * rightSquare), -1.0, 1.0);
    }

    private static void crossProduct(NestedRow row) {
        if (requireVectors(row) != 3) {
            throw KernelErrors.data("A cross product takes vectors of three numbers, not " + row.length(0));
        }
        var left = (FixedVector) row.elements(0);
        var right = (FixedVector) row.elements(1);
        for (int axis = 0; axis < 3; axis++) {
            int next = (axis + 1) % 3;
            int last = (axis + 2) % 3;
            row.addNumber(bits(
                    row,
                    left.getDouble(row.start(0) + next) * right.getDouble(row.start(1) + last)
                            - left.getDouble(row.start(0) + last) * right.getDouble(row.start(1) + next)));
        }
    }
}
