package dev.sheaf.substrait.mapping;

import static dev.sheaf.substrait.mapping.ProtoTypes.MICROSECONDS;

import com.google.protobuf.ByteString;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Interval;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.type.Uuids;
import dev.sheaf.exec.vector.NestedWriter;
import dev.sheaf.substrait.wire.PlanErrors;
import io.substrait.proto.Expression.Literal;
import io.substrait.proto.Expression.Literal.IntervalDayToSecond;
import io.substrait.proto.Expression.Literal.IntervalYearToMonth;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;

/** Constants in both directions. One that would change on the way is refused. */
public final class ProtoLiterals {
    private static final int DECIMAL_BYTES = 16;
    private static final long MICROS_PER_SECOND = 1_000_000;
    private static final int MONTHS_PER_YEAR = 12;
    private static final int MAX_TIME_PRECISION = 12;

    private ProtoLiterals() {}

    public static Literal write(Scalar value) {
        DataType type = value.type();
        Literal.Builder out = Literal.newBuilder();
        long bits = value.low();
        return (switch (value.isNull() ? TypeKind.NULL : type.kind()) {
                    case NULL -> out.setNull(ProtoTypes.write(type));
                    case BOOLEAN -> out.setBoolean(bits != 0);
                    case TINYINT -> out.setI8((int) bits);
                    case SMALLINT -> out.setI16((int) bits);
                    case INTEGER -> out.setI32((int) bits);
                    case BIGINT -> out.setI64(bits);
                    case REAL -> out.setFp32((float) value.asDouble());
                    case DOUBLE -> out.setFp64(value.asDouble());
                    case VARCHAR -> out.setString(value.asText());
                    case JSON -> out.setString(value.asText()).setTypeVariationReference(ProtoTypes.JSON_VARIATION);
                    case BLOB -> out.setBinary(ByteString.copyFrom(value.bytes()));
                    case ENUM -> throw ProtoTypes.inexpressible(value.type());
                    case UUID -> out.setUuid(ByteString.copyFrom(value.bytes()));
                    case DECIMAL -> out.setDecimal(writeDecimal(value));
                    case DATE -> out.setDate((int) bits);
                    case TIME ->
                        out.setPrecisionTime(Literal.PrecisionTime.newBuilder()
                                .setPrecision(MICROSECONDS)
                                .setValue(bits));
                    case TIMESTAMP, TIMESTAMP_NS -> out.setPrecisionTimestamp(writeTimestamp(value));
                    case TIMESTAMPTZ -> out.setPrecisionTimestampTz(writeTimestamp(value));
                    case INTERVAL -> out.setIntervalCompound(writeInterval(value));
                    case LIST ->
                        value.elements().isEmpty()
                                ? out.setEmptyList(ProtoTypes.write(type).getList())
                                : out.setList(Literal.List.newBuilder()
                                        .addAllValues(value.elements().stream()
                                                .map(ProtoLiterals::write)
                                                .toList()));
                    case STRUCT, MAP -> throw PlanErrors.unwritable("a constant of type " + type);
                })
                .build();
    }

    private static Literal.Decimal.Builder writeDecimal(Scalar value) {
        ByteBuffer bytes = ByteBuffer.allocate(DECIMAL_BYTES).order(ByteOrder.LITTLE_ENDIAN);
        return Literal.Decimal.newBuilder()
                .setValue(ByteString.copyFrom(
                        bytes.putLong(value.low()).putLong(value.high()).array()))
                .setPrecision(value.type().precision())
                .setScale(value.type().scale());
    }

    private static Literal.PrecisionTimestamp.Builder writeTimestamp(Scalar value) {
        return Literal.PrecisionTimestamp.newBuilder()
                .setPrecision(ProtoTypes.precision(value.type()))
                .setValue(value.low());
    }

    private static Literal.IntervalCompound.Builder writeInterval(Scalar value) {
        Interval span = Interval.fromBits(value.high(), value.low());
        long seconds = span.micros() / MICROS_PER_SECOND;
        if (seconds != (int) seconds) {
            throw PlanErrors.unwritable("an interval of " + seconds + " seconds");
        }
        return Literal.IntervalCompound.newBuilder()
                .setIntervalYearToMonth(IntervalYearToMonth.newBuilder()
                        .setYears(span.months() / MONTHS_PER_YEAR)
                        .setMonths(span.months() % MONTHS_PER_YEAR))
                .setIntervalDayToSecond(IntervalDayToSecond.newBuilder()
                        .setDays(span.days())
                        .setSeconds((int) seconds)
                        .setPrecision(MICROSECONDS)
                        .setSubseconds(span.micros() % MICROS_PER_SECOND));
    }

    public static Scalar read(Literal literal) {
        String kind = PlanErrors.nameOf(literal.getLiteralTypeCase());
        Scalar value;
        try {
            value = valueOf(literal);
        } catch (ArithmeticException _) {
            throw new SheafException(
                    ErrorKind.DATA, "A Substrait literal of type " + kind + " is out of range, or too precise");
        }
        // A variation of text is only a layout, but one of a number may be another sign or unit.
        if (literal.getTypeVariationReference() != 0
                && !value.isNull()
                && !value.type().isBytes()) {
            throw PlanErrors.unsupported("type variation " + literal.getTypeVariationReference() + " of " + kind);
        }
        return value;
    }

    @SuppressWarnings("deprecation") // Older producers write times without a precision.
    private static Scalar valueOf(Literal literal) {
        return switch (literal.getLiteralTypeCase()) {
            case NULL -> Scalar.nullOf(ProtoTypes.read(literal.getNull()));
            case BOOLEAN -> Scalar.ofBoolean(literal.getBoolean());
            case I8 ->
                Scalar.ofLong(
                        DataType.TINYINT, BigInteger.valueOf(literal.getI8()).byteValueExact());
            case I16 ->
                Scalar.ofLong(
                        DataType.SMALLINT, BigInteger.valueOf(literal.getI16()).shortValueExact());
            case I32 -> Scalar.ofLong(DataType.INTEGER, literal.getI32());
            case I64 -> Scalar.ofLong(DataType.BIGINT, literal.getI64());
            case FP32 -> Scalar.ofDouble(DataType.REAL, literal.getFp32());
            case FP64 -> Scalar.ofDouble(DataType.DOUBLE, literal.getFp64());
            case STRING ->
                Scalar.ofBytes(
                        ProtoTypes.text(literal.getTypeVariationReference()),
                        literal.getStringBytes().toByteArray());
            case FIXED_CHAR -> Scalar.ofText(literal.getFixedChar());
            case VAR_CHAR -> Scalar.ofText(literal.getVarChar().getValue());
            case BINARY -> Scalar.ofBytes(DataType.BLOB, literal.getBinary().toByteArray());
            case FIXED_BINARY ->
                Scalar.ofBytes(DataType.BLOB, literal.getFixedBinary().toByteArray());
            case UUID -> readUuid(literal.getUuid());
            case DECIMAL -> readDecimal(literal.getDecimal());
            case DATE -> readDate(literal.getDate());
            case TIME -> readTime(literal.getTime());
            case PRECISION_TIME -> {
                Literal.PrecisionTime time = literal.getPrecisionTime();
                yield readTime(rescale(time.getValue(), time.getPrecision(), MICROSECONDS));
            }
            case TIMESTAMP -> Scalar.ofLong(DataType.TIMESTAMP, literal.getTimestamp());
            case TIMESTAMP_TZ -> Scalar.ofLong(DataType.TIMESTAMPTZ, literal.getTimestampTz());
            case PRECISION_TIMESTAMP -> {
                Literal.PrecisionTimestamp timestamp = literal.getPrecisionTimestamp();
                yield readTimestamp(ProtoTypes.timestamp(timestamp.getPrecision()), timestamp);
            }
            case PRECISION_TIMESTAMP_TZ -> readTimestamp(DataType.TIMESTAMPTZ, literal.getPrecisionTimestampTz());
            case INTERVAL_YEAR_TO_MONTH, INTERVAL_DAY_TO_SECOND ->
                readInterval(literal.getIntervalYearToMonth(), literal.getIntervalDayToSecond());
            case INTERVAL_COMPOUND -> {
                Literal.IntervalCompound span = literal.getIntervalCompound();
                yield readInterval(span.getIntervalYearToMonth(), span.getIntervalDayToSecond());
            }
            case LIST -> readList(literal.getList());
            case EMPTY_LIST ->
                NestedWriter.scalar(
                        DataType.list(ProtoTypes.read(literal.getEmptyList().getType())), List.of());
            case LITERALTYPE_NOT_SET -> throw PlanErrors.invalid("a literal has no value");
            default -> throw PlanErrors.unsupported("literal " + PlanErrors.nameOf(literal.getLiteralTypeCase()));
        };
    }

    private static Scalar readList(Literal.List list) {
        List<Scalar> elements =
                list.getValuesList().stream().map(ProtoLiterals::read).toList();
        List<DataType> types = elements.stream().map(Scalar::type).distinct().toList();
        if (types.size() != 1) {
            throw PlanErrors.invalid("the elements of a list literal need one type, not " + types);
        }
        return NestedWriter.scalar(DataType.list(types.getFirst()), elements);
    }

    private static Scalar readUuid(ByteString bytes) {
        if (bytes.size() != Uuids.BYTES) {
            throw new SheafException(
                    ErrorKind.INVALID, "A Substrait UUID has " + Uuids.BYTES + " bytes, not " + bytes.size());
        }
        return Scalar.ofBytes(DataType.UUID, bytes.toByteArray());
    }

    private static Scalar readDecimal(Literal.Decimal decimal) {
        if (decimal.getValue().size() != DECIMAL_BYTES) {
            throw PlanErrors.invalid(
                    "a decimal literal has " + decimal.getValue().size() + " bytes, not 16");
        }
        ByteBuffer bytes = decimal.getValue().asReadOnlyByteBuffer().slice().order(ByteOrder.LITTLE_ENDIAN);
        DataType type = DataType.decimal(decimal.getPrecision(), decimal.getScale());
        Scalar value = Scalar.ofBits(type, bytes.getLong(Long.BYTES), bytes.getLong(0));
        if (value.asDecimal().precision() > type.precision()) {
            throw PlanErrors.invalid("the literal " + value + " does not fit its type " + type);
        }
        return value;
    }

    /** Sheaf's dates are those whose midnight is a timestamp. */
    private static Scalar readDate(int days) {
        return Scalar.ofLong(
                DataType.DATE, Math.multiplyExact(Interval.MICROS_PER_DAY, days) / Interval.MICROS_PER_DAY);
    }

    private static Scalar readTime(long micros) {
        if (micros < 0 || micros > Interval.MICROS_PER_DAY) {
            throw PlanErrors.invalid("a time literal of " + micros + " microseconds is no time of day");
        }
        return Scalar.ofLong(DataType.TIME, micros);
    }

    private static Scalar readTimestamp(DataType type, Literal.PrecisionTimestamp timestamp) {
        return Scalar.ofLong(type, rescale(timestamp.getValue(), timestamp.getPrecision(), ProtoTypes.precision(type)));
    }

    @SuppressWarnings("deprecation") // Older producers write microseconds in a field of their own.
    private static Scalar readInterval(IntervalYearToMonth calendar, IntervalDayToSecond clock) {
        int months = Math.addExact(Math.multiplyExact(calendar.getYears(), MONTHS_PER_YEAR), calendar.getMonths());
        long micros = Math.addExact(
                clock.getSeconds() * MICROS_PER_SECOND + clock.getMicroseconds(),
                rescale(clock.getSubseconds(), clock.getPrecision(), MICROSECONDS));
        return Scalar.ofInterval(new Interval(months, clock.getDays(), micros));
    }

    private static long rescale(long value, int precision, int wanted) {
        if (precision < 0 || precision > MAX_TIME_PRECISION) {
            throw PlanErrors.invalid("a time has the precision " + precision);
        }
        return BigDecimal.valueOf(value, precision).movePointRight(wanted).longValueExact();
    }
}
