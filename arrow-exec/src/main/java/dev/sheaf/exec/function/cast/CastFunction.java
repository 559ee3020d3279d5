package dev.sheaf.exec.function.cast;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.error.SqlState;
import dev.sheaf.exec.function.Argument;
import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.function.Kernel;
import dev.sheaf.exec.function.Monotonicity;
import dev.sheaf.exec.function.ScalarFunction;
import dev.sheaf.exec.function.Signature;
import dev.sheaf.exec.function.kernel.KernelErrors;
import dev.sheaf.exec.function.kernel.Kernels;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.time.TimeZone;
import dev.sheaf.exec.time.Timeline;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.FlatVector;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A cast as a function: picks the conversion, and turns a value that fails it into an error or a NULL.
 *
 * @param zone in which a TIMESTAMPTZ is written as text or as a wall clock, and read from those
 */
record CastFunction(boolean lenient, TimeZone zone) implements ScalarFunction {
    private static final Pattern INFINITY = Pattern.compile("(?i) *[+-]?inf(inity)? *");
    private static final int MAX_QUOTED_LENGTH = 200;

    @Override
    public String name() {
        return lenient ? "try_cast" : "cast";
    }

    /** The arguments do not tell the target type, so a cast is never looked up. */
    @Override
    public @Nullable Signature resolve(List<Argument> arguments) {
        return null;
    }

    @Override
    public boolean canFail(CallSite call) {
        return !lenient && Casts.canFail(call.type(0), call.result());
    }

    @Override
    public Monotonicity order(CallSite call, int argument) {
        DataType from = call.type(0);
        DataType to = call.result();
        boolean givesNull = lenient && Casts.canFail(from, to);
        return Conversion.of(from, to).keepsOrder() && !givesNull ? Monotonicity.INCREASING : Monotonicity.NONE;
    }

    @Override
    public Kernel kernel(CallSite call, MemoryReservation memory) {
        DataType from = call.type(0);
        DataType to = call.result();
        if (keepsBits(from, to)) {
            return Kernels::copy;
        }
        RowCast cast = rowCast(from, to, memory);
        return (arguments, selection, result) -> {
            FlatVector source = arguments[0];
            if (cast.convertAll(source, selection, result)) {
                return;
            }
            int[] rows = selection.rows();
            for (int i = 0; i < selection.count(); i++) {
                if (!cast.convert(source, rows[i], result)) {
                    if (!lenient) {
                        throw failure(source.get(rows[i], from), to, cast.reason());
                    }
                    result.setNull(rows[i]);
                }
            }
        };
    }

    boolean keepsBits(DataType from, DataType to) {
        return Casts.keepsBits(from, to) && !heedsZone(from, to);
    }

    private boolean heedsZone(DataType from, DataType to) {
        return !zone.isUtc() && Casts.dependsOnZone(from, to);
    }

    RowCast rowCast(DataType from, DataType to, MemoryReservation memory) {
        if (from.kind() == TypeKind.ENUM && to.kind() == TypeKind.VARCHAR) {
            return EnumCasts.toText(from);
        }
        if (heedsZone(from, to) && Timeline.isPoint(from) && (Timeline.isPoint(to) || to.equals(DataType.TIME))) {
            return new ClockCast(from, to, zone);
        }
        return switch (Conversion.of(from, to)) {
            case FROM_TEXT ->
                to.kind() == TypeKind.JSON
                        ? FromJson.check(memory)
                        : to.isNested() ? NestedCast.fromText(to, this, memory) : FromText.to(to, zone);
            case FROM_JSON -> new FromJson(to, this, memory);
            case TO_JSON -> ToJson.cast(from, zone, memory);
            case NESTED -> NestedCast.of(from, to, this, memory);
            case FROM_ENUM -> EnumCasts.throughText(from, rowCast(DataType.VARCHAR, to, memory), memory);
            case IDENTITY, TO_TEXT ->
                (source, row, result) -> {
                    String text = TextForms.format(source.get(row, from), zone);
                    ((BytesVector) result).set(row, text.getBytes(StandardCharsets.UTF_8));
                    return true;
                };
            case BOOLEAN_TO_NUMBER -> to.isFloating() ? new ExactToFloat(from, to) : new ExactToExact(from, to);
            case NUMBER_TO_BOOLEAN -> NumberCasts.toBoolean(from);
            case EXACT_TO_EXACT -> new ExactToExact(from, to);
            case EXACT_TO_FLOAT -> new ExactToFloat(from, to);
            case FLOAT_TO_EXACT -> to.isInteger() ? NumberCasts.toInteger(to) : NumberCasts.toDecimal(from, to);
            case FLOAT_TO_FLOAT -> NumberCasts::toReal;
            case POINT_TO_POINT -> new PointToPoint(from, to);
            case TIMESTAMP_TO_TIME ->
                (source, row, result) -> {
                    Kernels.longs(result)[row] = Timeline.microOfDay(Kernels.longs(source)[row], from.kind());
                    return true;
                };
            case IMPOSSIBLE -> throw new SheafException(ErrorKind.INVALID, "Cannot cast " + from + " to " + to);
        };
    }

    private static SheafException failure(Scalar value, DataType to, @Nullable String reason) {
        String text = TextForms.format(value);
        if (value.type().isBytes() || value.type().kind() == TypeKind.ENUM) {
            String shown = text.length() > MAX_QUOTED_LENGTH ? text.substring(0, MAX_QUOTED_LENGTH) + "..." : text;
            boolean isTime = to.isLocalTime() || to.equals(DataType.TIMESTAMPTZ) || to.equals(DataType.TIME);
            if (isTime && INFINITY.matcher(text).matches()) {
                return new SheafException(
                        SqlState.INVALID_DATETIME_TEXT,
                        "Cannot convert '" + shown + "' to " + to
                                + ": infinite dates and timestamps are not supported");
            }
            return new SheafException(
                    isTime ? SqlState.INVALID_DATETIME_TEXT : SqlState.INVALID_TEXT,
                    "Cannot convert '" + shown.replace("\n", "\\n") + "' to "
                            + (to.kind() == TypeKind.ENUM ? "ENUM" : to) + ": "
                            + Objects.requireNonNullElse(reason, "invalid or out of range"));
        }
        return KernelErrors.overflow(text, to);
    }
}
