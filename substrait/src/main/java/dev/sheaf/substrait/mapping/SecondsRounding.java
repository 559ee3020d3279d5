package dev.sheaf.substrait.mapping;

import dev.sheaf.exec.expr.Operation;
import dev.sheaf.exec.function.Argument;
import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.function.Kernel;
import dev.sheaf.exec.function.Monotonicity;
import dev.sheaf.exec.function.ScalarFunction;
import dev.sheaf.exec.function.Signature;
import dev.sheaf.exec.function.kernel.Kernels;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Interval;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.substrait.wire.PlanErrors;
import io.substrait.proto.Type;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Rounds a time, a timestamp or an interval to {@code digits} after the second. Sheaf's types have 6 or 9, so this is
 * the rest of a cast to a Substrait type with fewer.
 */
public record SecondsRounding(int digits) implements ScalarFunction {
    /** The value as one of the type {@code declared}. {@code cast} gives it Sheaf's type for that. */
    public static Expr convert(Expr value, Type declared, UnaryOperator<Expr> cast) {
        int digits = digitsOf(declared);
        if (digits >= ProtoTypes.precision(ProtoTypes.read(declared))) {
            return cast.apply(value);
        }
        if (digits < 0) {
            throw PlanErrors.invalid("a time has the precision " + digits);
        }
        var rounding = new SecondsRounding(digits);
        // The cast of nanoseconds rounds too, and would turn 0.4999996 into a half.
        return value.type().equals(DataType.TIMESTAMP_NS)
                ? cast.apply(rounding.apply(value))
                : rounding.apply(cast.apply(value));
    }

    /** Whether the type, or one within it, has fewer digits than Sheaf's. */
    public static boolean isNeededWithin(Type type) {
        return switch (type.getKindCase()) {
            case LIST -> isNeededWithin(type.getList().getType());
            case MAP ->
                isNeededWithin(type.getMap().getKey())
                        || isNeededWithin(type.getMap().getValue());
            case STRUCT -> type.getStruct().getTypesList().stream().anyMatch(SecondsRounding::isNeededWithin);
            default -> digitsOf(type) < ProtoTypes.precision(ProtoTypes.read(type));
        };
    }

    private static int digitsOf(Type type) {
        return switch (type.getKindCase()) {
            case PRECISION_TIME -> type.getPrecisionTime().getPrecision();
            case PRECISION_TIMESTAMP -> type.getPrecisionTimestamp().getPrecision();
            case PRECISION_TIMESTAMP_TZ -> type.getPrecisionTimestampTz().getPrecision();
            case INTERVAL_COMPOUND -> type.getIntervalCompound().getPrecision();
            case INTERVAL_DAY ->
                type.getIntervalDay().hasPrecision() ? type.getIntervalDay().getPrecision() : ProtoTypes.MICROSECONDS;
            default -> Integer.MAX_VALUE;
        };
    }

    private Expr apply(Expr value) {
        return new Expr.Call(new Operation.Invoke(this), List.of(value), value.type());
    }

    /** The type to which a cast rounds a value of {@code type} as this does. */
    public Type target(DataType type) {
        Type.Builder out = ProtoTypes.write(type).toBuilder();
        switch (type.kind()) {
            case TIME -> out.getPrecisionTimeBuilder().setPrecision(digits);
            case TIMESTAMPTZ -> out.getPrecisionTimestampTzBuilder().setPrecision(digits);
            case INTERVAL -> out.getIntervalCompoundBuilder().setPrecision(digits);
            default -> out.getPrecisionTimestampBuilder().setPrecision(digits);
        }
        return out.build();
    }

    @Override
    public String name() {
        return "round_seconds_" + digits;
    }

    /** No front end can call it by name. */
    @Override
    public @Nullable Signature resolve(List<Argument> arguments) {
        return null;
    }

    /** Half goes to the later time, and for an interval away from zero. */
    @Override
    public Kernel kernel(CallSite call, MemoryReservation memory) {
        long unit = Math.powExact(10L, ProtoTypes.precision(call.result()) - digits);
        if (!call.result().equals(DataType.INTERVAL)) {
            return Kernels.mapLong(ticks -> round(ticks, unit));
        }
        return Kernels.perRow((arguments, row, result) -> {
            Scalar bits = arguments[0].get(row, DataType.INTERVAL);
            long micros = bits.low() < 0 ? -round(-bits.low(), unit) : round(bits.low(), unit);
            result.set(row, Scalar.ofInterval(Interval.fromBits(bits.high(), micros)));
        });
    }

    /** At either end of the range, it gives the nearest multiple that a long holds. */
    private static long round(long ticks, long unit) {
        long units = Math.floorDiv(ticks, unit) + (2 * Math.floorMod(ticks, unit) >= unit ? 1 : 0);
        return Math.clamp(units, Long.MIN_VALUE / unit, Long.MAX_VALUE / unit) * unit;
    }

    @Override
    public boolean canFail(CallSite call) {
        return false;
    }

    @Override
    public Monotonicity order(CallSite call, int argument) {
        return call.result().equals(DataType.INTERVAL) ? Monotonicity.NONE : Monotonicity.INCREASING;
    }
}
