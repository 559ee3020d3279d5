package dev.sheaf.exec.type;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One typed value, or NULL, stored as {@link TypeKind} describes: a literal, a statistic, a bound.
 *
 * <p>{@link #equals} is identity of type and bits. {@link #compareTo} is SQL's order between values of one type, with
 * NULL last, so that {@code 0.0} and {@code -0.0} compare as equal without being {@code equals}.
 */
public final class Scalar implements Comparable<Scalar> {
    private static final byte[] NO_BYTES = {};
    private static final long MICROS_PER_SECOND = 1_000_000;
    private static final long NANOS_PER_SECOND = 1_000_000_000;

    public static final Scalar TRUE = ofLong(DataType.BOOLEAN, 1);
    public static final Scalar FALSE = ofLong(DataType.BOOLEAN, 0);

    private final DataType type;
    private final boolean isNull;
    private final long high;
    private final long low;
    private final byte[] bytes;
    private final @Nullable Duration utcOffset;

    private Scalar(DataType type, boolean isNull, long high, long low, byte[] bytes) {
        this(type, isNull, high, low, bytes, null);
    }

    private Scalar(DataType type, boolean isNull, long high, long low, byte[] bytes, @Nullable Duration utcOffset) {
        this.utcOffset = utcOffset;
        this.type = type;
        this.isNull = isNull;
        this.high = high;
        this.low = low;
        this.bytes = bytes;
    }

    public static Scalar nullOf(DataType type) {
        return new Scalar(type, true, 0, 0, NO_BYTES);
    }

    public static Scalar ofBits(DataType type, long high, long low) {
        return new Scalar(type, false, high, low, NO_BYTES);
    }

    public static Scalar ofLong(DataType type, long bits) {
        return ofBits(type, bits >> 63, bits);
    }

    /** The caller gives up {@code bytes}. */
    public static Scalar ofBytes(DataType type, byte[] bytes) {
        return new Scalar(type, false, 0, 0, bytes);
    }

    public static Scalar ofBoolean(boolean value) {
        return value ? TRUE : FALSE;
    }

    public static Scalar ofDouble(DataType type, double value) {
        return ofLong(type, Double.doubleToRawLongBits(value));
    }

    public static Scalar ofUnscaled(DataType type, BigInteger unscaled) {
        return ofBits(type, unscaled.shiftRight(Long.SIZE).longValue(), unscaled.longValue());
    }

    public static Scalar ofText(String value) {
        return ofBytes(DataType.VARCHAR, value.getBytes(StandardCharsets.UTF_8));
    }

    public static Scalar ofInterval(Interval value) {
        return ofBits(DataType.INTERVAL, Interval.highBits(value.months(), value.days()), value.micros());
    }

    /** See {@link #utcOffset}. A value that is no date or timestamp without a zone stays as it is. */
    public Scalar withUtcOffset(Duration offset) {
        return type.isLocalTime() && !isNull ? new Scalar(type, false, high, low, bytes, offset) : this;
    }

    /**
     * How far a parameter's wall clock is ahead of UTC, if that is known. It says which instant binding makes of it, and is
     * no part of the value.
     */
    public @Nullable Duration utcOffset() {
        return utcOffset;
    }

    public DataType type() {
        return type;
    }

    public boolean isNull() {
        return isNull;
    }

    public long high() {
        return high;
    }

    public long low() {
        return low;
    }

    /** Whether {@link #low} alone holds the value. */
    public boolean isNarrow() {
        return high == low >> 63;
    }

    /** The stored bytes, not a copy. */
    public byte[] bytes() {
        return bytes;
    }

    public double asDouble() {
        return Double.longBitsToDouble(low);
    }

    public String asText() {
        return new String(bytes, StandardCharsets.UTF_8);
    }

    /** An integer's or a decimal's exact value. */
    public BigDecimal asDecimal() {
        if (isNarrow()) {
            return BigDecimal.valueOf(low, type.scale());
        }
        byte[] bigEndian =
                ByteBuffer.allocate(2 * Long.BYTES).putLong(high).putLong(low).array();
        return new BigDecimal(new BigInteger(bigEndian), type.scale());
    }

    /** A list's elements, a struct's fields, or a map's (key, value) structs. */
    public List<Scalar> elements() {
        var elements = new ArrayList<Scalar>();
        for (NestedReader reader = new NestedReader().open(bytes, 0, bytes.length); reader.next(); ) {
            elements.add(reader.get(type.kind() == TypeKind.STRUCT ? type.child(elements.size()) : type.element()));
        }
        return elements;
    }

    /**
     * The value as its usual Java type, with {@code java.time} for dates and times, a {@link List} for a list, and an
     * ordered {@link Map} for a map and for a struct's fields by name.
     */
    public @Nullable Object toObject() {
        if (isNull) {
            return null;
        }
        return switch (type.kind()) {
            case NULL -> null;
            case BOOLEAN -> low != 0;
            case TINYINT -> (byte) low;
            case SMALLINT -> (short) low;
            case INTEGER -> (int) low;
            case BIGINT -> low;
            case DECIMAL -> asDecimal();
            case REAL -> (float) asDouble();
            case DOUBLE -> asDouble();
            case DATE -> LocalDate.ofEpochDay(low);
            case TIME -> dateTime(MICROS_PER_SECOND).toLocalTime();
            case TIMESTAMP -> dateTime(MICROS_PER_SECOND);
            case TIMESTAMP_NS -> dateTime(NANOS_PER_SECOND);
            case TIMESTAMPTZ -> dateTime(MICROS_PER_SECOND).atOffset(ZoneOffset.UTC);
            case INTERVAL -> Interval.fromBits(high, low);
            case VARCHAR, JSON -> asText();
            case BLOB -> bytes.clone();
            case UUID -> Uuids.of(bytes);
            case ENUM -> type.labels().all().get((int) low);
            case LIST, STRUCT, MAP -> toCollection(Scalar::toObject);
        };
    }

    /** A nested value as {@link #toObject} gives it, but with its elements as {@code convert} gives them. */
    public Object toCollection(Function<Scalar, @Nullable Object> convert) {
        if (type.kind() == TypeKind.LIST) {
            return elements().stream().map(convert).toList();
        }
        var map = new LinkedHashMap<@Nullable Object, @Nullable Object>();
        for (Scalar element : elements()) {
            if (type.kind() == TypeKind.STRUCT) {
                map.put(type.children().get(map.size()).name(), convert.apply(element));
            } else {
                List<Scalar> entry = element.elements();
                map.put(convert.apply(entry.getFirst()), convert.apply(entry.getLast()));
            }
        }
        return map;
    }

    private LocalDateTime dateTime(long unitsPerSecond) {
        long nanos = Math.floorMod(low, unitsPerSecond) * (NANOS_PER_SECOND / unitsPerSecond);
        return LocalDateTime.ofEpochSecond(Math.floorDiv(low, unitsPerSecond), (int) nanos, ZoneOffset.UTC);
    }

    @Override
    public int compareTo(Scalar other) {
        if (isNull || other.isNull) {
            return Boolean.compare(isNull, other.isNull);
        }
        return switch (type.kind()) {
            case VARCHAR, JSON, BLOB, UUID -> Arrays.compareUnsigned(bytes, other.bytes);
            case LIST, STRUCT, MAP ->
                type.isIdenticalIfEqual()
                        ? Arrays.compareUnsigned(bytes, other.bytes)
                        : Arrays.compare(
                                elements().toArray(Scalar[]::new),
                                other.elements().toArray(Scalar[]::new));
            case REAL, DOUBLE -> Long.compare(OrderKeys.ofDouble(low), OrderKeys.ofDouble(other.low));
            case INTERVAL ->
                OrderKeys.compare(
                        OrderKeys.highOfInterval(high, low),
                        OrderKeys.lowOfInterval(low),
                        OrderKeys.highOfInterval(other.high, other.low),
                        OrderKeys.lowOfInterval(other.low));
            default -> OrderKeys.compare(high, low, other.high, other.low);
        };
    }

    @Override
    public boolean equals(@Nullable Object object) {
        return object instanceof Scalar other
                && low == other.low
                && high == other.high
                && isNull == other.isNull
                && type.equals(other.type)
                && Arrays.equals(bytes, other.bytes);
    }

    @Override
    public int hashCode() {
        return 31 * Long.hashCode(low) + Arrays.hashCode(bytes);
    }

    /** The value as plans show it. */
    @Override
    public String toString() {
        if (type.isNested() && !isNull) {
            return elements().toString();
        }
        return switch (toObject()) {
            case null -> "NULL";
            case String text -> "'" + text.replace("'", "''") + "'";
            case byte[] blob -> "x'" + HexFormat.of().formatHex(blob) + "'";
            case BigDecimal decimal -> decimal.toPlainString();
            case Interval span -> "'" + span.months() + " months " + span.days() + " days " + span.micros() + " us'";
            case Object other -> other.toString();
        };
    }
}
