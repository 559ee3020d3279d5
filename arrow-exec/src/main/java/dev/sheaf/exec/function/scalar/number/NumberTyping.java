package dev.sheaf.exec.function.scalar.number;

import dev.sheaf.exec.function.Argument;
import dev.sheaf.exec.function.Signature;
import dev.sheaf.exec.function.cast.Coercions;
import dev.sheaf.exec.function.cast.ExactNumbers;
import dev.sheaf.exec.function.scalar.Typing;
import dev.sheaf.exec.type.DataType;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** The signatures of arithmetic, which {@code docs/reference/types.md} tabulates. */
final class NumberTyping {
    /** A quotient has at least this many places if its whole digits leave room for them, and otherwise the least. */
    private static final int QUOTIENT_SCALE = 16;

    private static final int LEAST_QUOTIENT_SCALE = 14;

    /** The digits that one over the greatest divisor should keep. */
    private static final int SIGNIFICANT_DIGITS = 8;

    /** More places would leave no room for a BIGINT, in a mean or in whatever is computed from the quotient. */
    private static final int MOST_QUOTIENT_SCALE = 19;

    /** A divisor with more whole digits, such as a sum, spreads its quotients over more than any one scale can hold. */
    private static final int MOST_DIVISOR_DIGITS = 20;

    /** A product that may exceed 38 digits is exact up to this many places. */
    private static final int LEAST_ROUNDED_PRODUCT_SCALE = 20;

    static final Typing SUM = arithmetic(NumberTyping::sum);
    static final Typing PRODUCT = arithmetic(NumberTyping::product);
    static final Typing QUOTIENT = arithmetic(NumberTyping::quotient);
    static final Typing REMAINDER = arithmetic(NumberTyping::remainder);

    static final Typing INTEGERS = new Typing("integer, integer", "integer", arguments -> {
        DataType type = commonNumber(arguments);
        return type != null && type.isInteger() ? uniform(type) : null;
    });

    private NumberTyping() {}

    /** Integers and floats compute in their common type. Decimals keep their own, and follow {@code decimals}. */
    private static Typing arithmetic(BiFunction<DataType, DataType, Signature> decimals) {
        return new Typing("number, number", "number", arguments -> {
            DataType type = commonNumber(arguments);
            if (type == null || !type.isDecimal()) {
                return type == null ? null : uniform(type);
            }
            return decimals.apply(
                    Objects.requireNonNullElse(Coercions.asDecimal(arguments.get(0)), type),
                    Objects.requireNonNullElse(Coercions.asDecimal(arguments.get(1)), type));
        });
    }

    private static @Nullable DataType commonNumber(List<Argument> arguments) {
        if (arguments.size() != 2) {
            return null;
        }
        DataType type = Coercions.common(arguments);
        if (DataType.NULL.equals(type)) {
            return DataType.INTEGER;
        }
        return type != null && type.isNumeric() ? type : null;
    }

    private static Signature uniform(DataType type) {
        return new Signature(List.of(type, type), type);
    }

    /** Both sides are cast to one scale, which costs nothing for a constant and leaves the kernel a plain addition. */
    private static Signature sum(DataType left, DataType right) {
        int scale = Math.max(left.scale(), right.scale());
        return new Signature(
                List.of(withScale(left, scale), withScale(right, scale)),
                ExactNumbers.cappedDecimal(sumDigits(left, right), scale));
    }

    private static Signature remainder(DataType left, DataType right) {
        int scale = Math.max(left.scale(), right.scale());
        int wholeDigits = Math.min(ExactNumbers.wholeDigits(left), ExactNumbers.wholeDigits(right));
        return new Signature(
                List.of(withScale(left, scale), withScale(right, scale)),
                ExactNumbers.cappedDecimal(wholeDigits, scale));
    }

    private static Signature product(DataType left, DataType right) {
        int wholeDigits = productDigits(left, right);
        int least = Math.max(LEAST_ROUNDED_PRODUCT_SCALE, Math.max(left.scale(), right.scale()));
        int scale = Math.min(left.scale() + right.scale(), Math.max(least, DataType.MAX_PRECISION - wholeDigits));
        return new Signature(List.of(left, right), ExactNumbers.cappedDecimal(wholeDigits, scale));
    }

    private static Signature quotient(DataType left, DataType right) {
        if (ExactNumbers.wholeDigits(right) > MOST_DIVISOR_DIGITS) {
            return new Signature(List.of(left, right), DataType.DOUBLE);
        }
        int wholeDigits = quotientDigits(left, right);
        int room = DataType.MAX_PRECISION - wholeDigits;
        int usual = Math.max(left.scale(), Math.clamp(room, LEAST_QUOTIENT_SCALE, QUOTIENT_SCALE));
        int forSmallQuotients = Math.min(ExactNumbers.wholeDigits(right) + SIGNIFICANT_DIGITS, MOST_QUOTIENT_SCALE);
        return new Signature(
                List.of(left, right), ExactNumbers.cappedDecimal(wholeDigits, Math.max(usual, forSmallQuotients)));
    }

    /** The whole digits that a sum may need. */
    static int sumDigits(DataType left, DataType right) {
        return Math.max(ExactNumbers.wholeDigits(left), ExactNumbers.wholeDigits(right)) + 1;
    }

    static int productDigits(DataType left, DataType right) {
        return ExactNumbers.wholeDigits(left) + ExactNumbers.wholeDigits(right);
    }

    static int quotientDigits(DataType left, DataType right) {
        return ExactNumbers.wholeDigits(left) + right.scale();
    }

    private static DataType withScale(DataType type, int scale) {
        return ExactNumbers.cappedDecimal(ExactNumbers.wholeDigits(type), scale);
    }
}
