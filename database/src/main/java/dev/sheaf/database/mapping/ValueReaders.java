package dev.sheaf.database.mapping;

import dev.sheaf.database.result.JavaValues;
import dev.sheaf.exec.time.TimeZone;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.type.TypeKind;
import java.lang.reflect.Type;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.time.Period;
import java.time.ZonedDateTime;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.arrow.vector.PeriodDuration;
import org.jspecify.annotations.Nullable;

/** Reads SQL values as declared Java types. Names are matched, and shapes checked, once and before any value. */
public final class ValueReaders {
    /** Gives null for NULL. */
    @FunctionalInterface
    public interface Reader {
        @Nullable
        Object read(Scalar value);
    }

    private ValueReaders() {}

    public static Reader of(DataType source, Type target, TimeZone zone) {
        Reader present = ofPresent(source, target, zone);
        return value -> value.isNull() ? null : present.read(value);
    }

    private static Reader ofPresent(DataType source, Type target, TimeZone zone) {
        Class<?> type = JavaTypes.boxedClass(target);
        if (type == Long.class && source.isInteger()) {
            return Scalar::low;
        } else if (type == Double.class && source.isFloating()) {
            return Scalar::asDouble;
        } else if (type == String.class && source.isText()) {
            return Scalar::asText;
        } else if (source.kind() == TypeKind.STRUCT && type.isRecord()) {
            var records = new RecordReader<>(source.children(), type, zone);
            return value -> records.read(value.elements()::get);
        } else if (source.kind() == TypeKind.LIST && type == List.class) {
            Reader element = of(source.element(), JavaTypes.argument(target, 0), zone);
            return value -> value.elements().stream().map(element::read).toList();
        } else if (source.kind() == TypeKind.MAP && type == Map.class) {
            Reader key = of(source.child(0), JavaTypes.argument(target, 0), zone);
            Reader mapped = of(source.child(1), JavaTypes.argument(target, 1), zone);
            return value -> map(value, key, mapped);
        } else if (type.isEnum()) {
            Map<String, Object> constants = Arrays.stream(type.getEnumConstants())
                    .collect(Collectors.toMap(constant -> ((Enum<?>) constant).name(), constant -> constant));
            return value -> require(constants.get(JavaValues.require(value, String.class)), value, type);
        } else if (type == ZonedDateTime.class) {
            return value ->
                    JavaValues.require(value, OffsetDateTime.class, zone).toZonedDateTime();
        } else if (type == Duration.class || type == Period.class) {
            return value -> require(span(JavaValues.require(value, PeriodDuration.class), type), value, type);
        }
        return value -> JavaValues.convert(value, type, zone);
    }

    private static Map<@Nullable Object, @Nullable Object> map(Scalar value, Reader key, Reader mapped) {
        var map = new LinkedHashMap<@Nullable Object, @Nullable Object>();
        for (Scalar entry : value.elements()) {
            List<Scalar> pair = entry.elements();
            map.put(key.read(pair.getFirst()), mapped.read(pair.getLast()));
        }
        return map;
    }

    /** Null if the interval has a part that {@code type} lacks. A day is 24 hours, as it is when intervals compare. */
    @SuppressWarnings("JavaPeriodGetDays") // The months are dealt with apart.
    private static @Nullable Object span(PeriodDuration interval, Class<?> type) {
        Period period = interval.getPeriod();
        if (type == Period.class) {
            return interval.getDuration().isZero() ? period.normalized() : null;
        }
        return period.toTotalMonths() == 0 ? interval.getDuration().plusDays(period.getDays()) : null;
    }

    private static Object require(@Nullable Object converted, Scalar value, Class<?> type) {
        if (converted == null) {
            throw JavaValues.unreadable(value, type);
        }
        return converted;
    }
}
