package dev.sheaf.exec.function.cast;

import dev.sheaf.exec.function.Argument;
import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.function.ScalarFunction;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.time.TimeZone;
import dev.sheaf.exec.time.Timeline;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.vector.ConstantVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Selection;
import java.util.List;

/** CAST and TRY_CAST, as functions of one argument whose result type the call site gives. */
public final class Casts {
    /** Decimals of up to this many digits stay distinct as a DOUBLE. */
    private static final int DOUBLE_DIGITS = 15;

    private static final int REAL_DIGITS = 6;

    private Casts() {}

    public static ScalarFunction function(boolean lenient) {
        return function(lenient, TimeZone.UTC);
    }

    /** For a reader's kernels. A plan holds a {@link ZonedCast}, which shows the zone. */
    public static ScalarFunction function(boolean lenient, TimeZone zone) {
        return new CastFunction(lenient, zone);
    }

    /** Whether it makes a TIMESTAMPTZ of something else, or the reverse, at any depth. */
    public static boolean dependsOnZone(DataType from, DataType to) {
        return switch (Conversion.of(from, to)) {
            case IDENTITY, IMPOSSIBLE -> false;
            case NESTED -> !NestedTypes.allChildren(from, to, (source, target) -> !dependsOnZone(source, target));
            default -> Timeline.holdsInstant(from) || Timeline.holdsInstant(to);
        };
    }

    public static boolean exists(DataType from, DataType to) {
        return Conversion.of(from, to) != Conversion.IMPOSSIBLE;
    }

    /** Whether the constant has a counterpart in the type. */
    public static boolean converts(Scalar constant, DataType to) {
        if (constant.isNull()) {
            return true;
        }
        MemoryReservation memory = MemoryReservation.unbudgeted();
        FlatVector result = FlatVector.allocate(to, 1, memory);
        function(true)
                .kernel(new CallSite(List.of(Argument.of(constant)), to), memory)
                .apply(new FlatVector[] {new ConstantVector(constant).base()}, Selection.first(1), result);
        return !result.isNull(0);
    }

    /** Whether every vector of {@code from} already is the converted vector. */
    public static boolean keepsBits(DataType from, DataType to) {
        return switch (Conversion.of(from, to)) {
            case IDENTITY -> from.isBytes() == to.isBytes();
            case TO_TEXT -> from.kind() == TypeKind.JSON;
            case BOOLEAN_TO_NUMBER -> ExactNumbers.isExact(to) && to.scale() == 0;
            case EXACT_TO_EXACT -> from.scale() == to.scale() && ExactNumbers.alwaysFits(from, to);
            case FLOAT_TO_FLOAT -> to.kind() == TypeKind.DOUBLE;
            case POINT_TO_POINT -> isMicroseconds(from) && isMicroseconds(to);
            case NESTED -> NestedTypes.keepsBits(from, to);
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

    static boolean canFail(DataType from, DataType to) {
        return switch (Conversion.of(from, to)) {
            case IDENTITY, TO_TEXT, NUMBER_TO_BOOLEAN, EXACT_TO_FLOAT, TIMESTAMP_TO_TIME -> false;
            case FROM_TEXT, FROM_ENUM, FROM_JSON, TO_JSON, FLOAT_TO_EXACT, IMPOSSIBLE -> true;
            case BOOLEAN_TO_NUMBER -> to.isDecimal() && ExactNumbers.wholeDigits(to) == 0;
            case EXACT_TO_EXACT -> !ExactNumbers.alwaysFits(from, to);
            case FLOAT_TO_FLOAT -> to.kind() == TypeKind.REAL;
            case POINT_TO_POINT -> to.kind() == TypeKind.TIMESTAMP_NS;
            case NESTED ->
                !NestedTypes.allChildren(from, to, (source, target) -> !canFail(source, target))
                        || (to.kind() == TypeKind.MAP && canMerge(from.child(0), to.child(0)));
        };
    }

    /** Whether two values may become equal. */
    private static boolean canMerge(DataType from, DataType to) {
        return !keepsBits(from, to) && !isLossless(from, to);
    }

    private static boolean isMicroseconds(DataType type) {
        return type.kind() == TypeKind.TIMESTAMP || type.kind() == TypeKind.TIMESTAMPTZ;
    }
}
