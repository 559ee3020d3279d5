package dev.sheaf.database.mapping;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.error.SqlState;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.Interval;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.type.Uuids;
import dev.sheaf.exec.vector.MapKeys;
import dev.sheaf.exec.vector.NestedWriter;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Period;
import java.time.ZoneOffset;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.arrow.vector.PeriodDuration;
import org.jspecify.annotations.Nullable;

/** Java objects as SQL values. A time that is finer than its SQL type is cut to whole microseconds. */
public final class SqlValues {
    private static final long NANOS_PER_MICRO = 1000;
    private static final long NANOS_PER_SECOND = 1_000_000_000;

    private SqlValues() {}

    /** The value under the narrowest type of its class. Null is a NULL without a type, as the bare keyword is. */
    public static Scalar of(@Nullable Object value) {
        return value == null ? Scalar.nullOf(DataType.NULL) : of(value, JavaTypes.of(Object.class, List.of(value)));
    }

    /** It is an error unless the value's class maps to {@code type}. A decimal rounds to its scale. */
    public static Scalar of(@Nullable Object value, DataType type) {
        try {
            return value == null ? Scalar.nullOf(type) : convert(value, type);
        } catch (ArithmeticException e) {
            throw new SheafException(SqlState.OUT_OF_RANGE, "The value " + value + " is out of range for " + type, e);
        }
    }

    /** The components of a record, where {@code type} is the struct that {@link JavaTypes} gives for its class. */
    public static List<Scalar> ofComponents(Object record, DataType type) {
        RecordShape shape = RecordShape.of(record.getClass());
        var components = new ArrayList<Scalar>(type.children().size());
        for (Field field : type.children()) {
            components.add(of(shape.get(record, components.size()), field.type()));
        }
        return components;
    }

    private static Scalar convert(Object value, DataType type) {
        if (!JavaTypes.admits(type, value)) {
            throw new SheafException(
                    ErrorKind.DATA, "A " + value.getClass().getTypeName() + " is not a value of type " + type);
        }
        return switch (value) {
            case String text -> Scalar.ofText(text);
            case Long _, Integer _, Short _, Byte _ -> Scalar.ofLong(type, ((Number) value).longValue());
            case Double _, Float _ -> Scalar.ofDouble(type, ((Number) value).doubleValue());
            case Boolean truth -> Scalar.ofBoolean(truth);
            case BigDecimal decimal -> decimal(decimal, type);
            case BigInteger integer -> decimal(new BigDecimal(integer), type);
            case Enum<?> constant -> Scalar.ofText(constant.name());
            case UUID id -> Scalar.ofBytes(type, Uuids.toBytes(id));
            case byte[] bytes -> Scalar.ofBytes(type, bytes.clone());
            case Temporal point -> Scalar.ofLong(type, ticks(point, type));
            case Duration duration -> interval(Period.ZERO, duration);
            case Period period -> interval(period, Duration.ZERO);
            case PeriodDuration both -> interval(both.getPeriod(), both.getDuration());
            case List<?> list ->
                NestedWriter.scalar(
                        type,
                        list.stream()
                                .map(element -> of(element, type.element()))
                                .toList());
            case Map<?, ?> map -> map(map, type);
            default -> NestedWriter.scalar(type, ofComponents(value, type));
        };
    }

    /** Keys that differ in Java may be equal in SQL, as 1.0 and 1.00 are. */
    private static Scalar map(Map<?, ?> map, DataType type) {
        Scalar value = NestedWriter.scalar(
                type, map.entrySet().stream().map(entry -> entry(entry, type)).toList());
        if (!MapKeys.areUnique(value)) {
            throw new SheafException(
                    ErrorKind.DATA, "The keys of a map must be unique as values of type " + type.child(0));
        }
        return value;
    }

    private static Scalar entry(Map.Entry<?, ?> entry, DataType map) {
        if (entry.getKey() == null) {
            throw new SheafException(ErrorKind.DATA, "A map's key cannot be NULL");
        }
        return NestedWriter.scalar(
                map.element(), List.of(of(entry.getKey(), map.child(0)), of(entry.getValue(), map.child(1))));
    }

    private static Scalar decimal(BigDecimal value, DataType type) {
        BigDecimal rounded = value.setScale(type.scale(), RoundingMode.HALF_UP);
        if (rounded.precision() > type.precision()) {
            throw new ArithmeticException("Too many digits");
        }
        return Scalar.ofUnscaled(type, rounded.unscaledValue());
    }

    private static long ticks(Temporal point, DataType type) {
        return switch (point) {
            case LocalDate date -> {
                // A date must have a timestamp, which the engine converts it to without a check.
                var _ = ticks(date.atStartOfDay(), DataType.TIMESTAMP);
                yield date.toEpochDay();
            }
            case LocalTime time -> time.toNanoOfDay() / NANOS_PER_MICRO;
            case LocalDateTime moment -> ticks(moment.toInstant(ZoneOffset.UTC), type);
            default -> {
                Instant instant = Instant.from(point);
                long nanosPerTick = type.kind() == TypeKind.TIMESTAMP_NS ? 1 : NANOS_PER_MICRO;
                yield ticks(instant.getEpochSecond(), instant.getNano(), nanosPerTick);
            }
        };
    }

    private static long ticks(long seconds, int nanos, long nanosPerTick) {
        return Math.addExact(Math.multiplyExact(seconds, NANOS_PER_SECOND / nanosPerTick), nanos / nanosPerTick);
    }

    @SuppressWarnings("JavaPeriodGetDays") // The months are dealt with apart.
    private static Scalar interval(Period period, Duration duration) {
        long micros = ticks(duration.getSeconds(), duration.getNano(), NANOS_PER_MICRO);
        return Scalar.ofInterval(new Interval(Math.toIntExact(period.toTotalMonths()), period.getDays(), micros));
    }
}
