package dev.sheaf.exec.function.cast;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.function.ScalarFunction;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.TypeKind;

/** CAST and TRY_CAST, as functions of one argument whose result type the call site gives. */
public final class Casts {
    /** Decimals of up to this many digits stay distinct as a DOUBLE. */
    private static final int DOUBLE_DIGITS = 15;

    private static final int REAL_DIGITS = 6;

    private Casts() {}

    public static ScalarFunction function(boolean lenient) {
        throw new SheafException(ErrorKind.UNSUPPORTED, (lenient ? "TRY_CAST" : "CAST") + " is not supported");
    }

    public static boolean exists(DataType from, DataType to) {
        return Conversion.of(from, to) != Conversion.IMPOSSIBLE;
    }

    /** Whether every vector of {@code from} already is the converted vector. */
    public static boolean keepsBits(DataType from, DataType to) {
        return switch (Conversion.of(from, to)) {
            case IDENTITY -> from.isBytes() == to.isBytes();
            case BOOLEAN_TO_NUMBER -> ExactNumbers.isExact(to) && to.scale() == 0;
            case EXACT_TO_EXACT -> from.scale() == to.scale() && ExactNumbers.alwaysFits(from, to);
            case FLOAT_TO_FLOAT -> to.kind() == TypeKind.DOUBLE;
            case POINT_TO_POINT -> isMicroseconds(from) && isMicroseconds(to);
            default -> false;
        };
    }

    /** Whether the cast cannot fail, and its results compare exactly as its arguments do. */
    public static boolean isLossless(DataType from, DataType to) {
        return switch (Conversion.of(from, to)) {
            case IDENTITY -> true;
            case BOOLEAN_TO_NUMBER, FLOAT_TO_FLOAT -> !canFail(from, to);
            case EXACT_TO_EXACT -> from.scale() <= to.scale() && ExactNumbers.alwaysFits(from, to);
            case EXACT_TO_FLOAT ->
                ExactNumbers.decimalType(from).precision()
                        <= (to.kind() == TypeKind.DOUBLE ? DOUBLE_DIGITS : REAL_DIGITS);
            case POINT_TO_POINT -> isMicroseconds(to) && from.kind() != TypeKind.TIMESTAMP_NS;
            default -> false;
        };
    }

    private static boolean canFail(DataType from, DataType to) {
        return switch (Conversion.of(from, to)) {
            case IDENTITY, TO_TEXT, NUMBER_TO_BOOLEAN, EXACT_TO_FLOAT, TIMESTAMP_TO_TIME -> false;
            case FROM_TEXT, FLOAT_TO_EXACT, IMPOSSIBLE -> true;
            case BOOLEAN_TO_NUMBER -> to.isDecimal() && ExactNumbers.wholeDigits(to) == 0;
            case EXACT_TO_EXACT -> !ExactNumbers.alwaysFits(from, to);
            case FLOAT_TO_FLOAT -> to.kind() == TypeKind.REAL;
            case POINT_TO_POINT -> to.kind() == TypeKind.TIMESTAMP_NS;
        };
    }

    private static boolean isMicroseconds(DataType type) {
        return type.kind() == TypeKind.TIMESTAMP || type.kind() == TypeKind.TIMESTAMPTZ;
    }
}
