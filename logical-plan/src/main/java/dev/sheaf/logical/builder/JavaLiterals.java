package dev.sheaf.logical.builder;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Interval;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.logical.plan.Expr;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.Period;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import org.jspecify.annotations.Nullable;

/** The literal that a Java value stands for. */
public final class JavaLiterals {
    private static final long MICROS_PER_SECOND = 1_000_000;
    private static final long NANOS_PER_MICRO = 1_000;

    private JavaLiterals() {}

    /** Only a {@code LocalDateTime} keeps digits beyond microseconds, as a TIMESTAMP_NS. */
    public static Expr.Literal of(@Nullable Object value) {
        try {
            return new Expr.Literal(scalar(value));
        } catch (ArithmeticException e) {
            throw new SheafException(ErrorKind.DATA, "The value " + value + " is out of range", e);
        }
    }

    private static Scalar scalar(@Nullable Object value) {
        return switch (value) {
            case null -> Scalar.nullOf(DataType.NULL);
            case Boolean truth -> Scalar.ofBoolean(truth);
            case Byte number -> Scalar.ofLong(DataType.TINYINT, number);
            case Short number -> Scalar.ofLong(DataType.SMALLINT, number);
            case Integer number -> Scalar.ofLong(DataType.INTEGER, number);
            case Long number -> Scalar.ofLong(DataType.BIGINT, number);
            case Float number -> Scalar.ofDouble(DataType.REAL, number);
            case Double number -> Scalar.ofDouble(DataType.DOUBLE, number);
            case BigInteger number -> decimal(new BigDecimal(number));
            case BigDecimal number -> decimal(number);
            case String text -> Scalar.ofText(text);
            case byte[] bytes -> Scalar.ofBytes(DataType.BLOB, bytes.clone());
            case LocalDate date -> Scalar.ofLong(DataType.DATE, Math.toIntExact(date.toEpochDay()));
            case LocalTime time -> Scalar.ofLong(DataType.TIME, time.toNanoOfDay() / NANOS_PER_MICRO);
            case LocalDateTime timestamp -> timestamp(timestamp.toInstant(ZoneOffset.UTC));
            case Instant instant ->
                Scalar.ofLong(DataType.TIMESTAMPTZ, micros(instant.getEpochSecond(), instant.getNano()));
            case OffsetDateTime timestamp -> scalar(timestamp.toInstant());
            case ZonedDateTime timestamp -> scalar(timestamp.toInstant());
            case Duration duration ->
                Scalar.ofInterval(new Interval(0, 0, micros(duration.toSeconds(), duration.toNanosPart())));
            case Period period ->
                Scalar.ofInterval(new Interval(Math.toIntExact(period.toTotalMonths()), period.getDays(), 0));
            default ->
                throw new SheafException(
                        ErrorKind.INVALID, "A " + value.getClass().getTypeName() + " cannot be a SQL value");
        };
    }

    private static Scalar decimal(BigDecimal number) {
        int scale = Math.max(number.scale(), 0);
        long precision = Math.max((long) number.precision() - number.scale(), 0) + scale;
        if (precision > DataType.MAX_PRECISION) {
            throw new SheafException(
                    ErrorKind.DATA, "The number " + number + " has more than " + DataType.MAX_PRECISION + " digits");
        }
        return Scalar.ofUnscaled(
                DataType.decimal((int) precision, scale), number.setScale(scale).unscaledValue());
    }

    private static Scalar timestamp(Instant utc) {
        long micros = micros(utc.getEpochSecond(), utc.getNano());
        long nanos = utc.getNano() % NANOS_PER_MICRO;
        return nanos == 0
                ? Scalar.ofLong(DataType.TIMESTAMP, micros)
                : Scalar.ofLong(
                        DataType.TIMESTAMP_NS, Math.addExact(Math.multiplyExact(micros, NANOS_PER_MICRO), nanos));
    }

    private static long micros(long seconds, int nanos) {
        return Math.addExact(Math.multiplyExact(seconds, MICROS_PER_SECOND), nanos / NANOS_PER_MICRO);
    }
}
