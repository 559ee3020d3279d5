package dev.sheaf.substrait.mapping;

import static io.substrait.proto.Type.Nullability.NULLABILITY_NULLABLE;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.substrait.wire.PlanErrors;
import io.substrait.proto.NamedStruct;
import io.substrait.proto.Type;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Types in both directions. Substrait keeps the names of struct fields outside the type, in one depth-first list: the
 * columns {@code a STRUCT(x, y), b} have the names {@code a, x, y, b}.
 */
public final class ProtoTypes {
    static final int MICROSECONDS = 6;
    static final int NANOSECONDS = 9;

    /**
     * Substrait has no JSON, so it is a variation of the string, which a consumer may ignore. The anchor is the four letters,
     * lest it be one of the small numbers by which DataFusion tells its layouts of text.
     */
    public static final int JSON_VARIATION = 0x4A53_4F4E;

    private ProtoTypes() {}

    /** Substrait has no type for a bare NULL, which is written as an integer. */
    public static Type write(DataType type) {
        if (type.collation() != null) {
            throw inexpressible(type);
        }
        Type.Builder out = Type.newBuilder();
        return (switch (type.kind()) {
                    case BOOLEAN -> out.setBool(Type.Boolean.newBuilder().setNullability(NULLABILITY_NULLABLE));
                    case TINYINT -> out.setI8(Type.I8.newBuilder().setNullability(NULLABILITY_NULLABLE));
                    case SMALLINT -> out.setI16(Type.I16.newBuilder().setNullability(NULLABILITY_NULLABLE));
                    case NULL, INTEGER -> out.setI32(Type.I32.newBuilder().setNullability(NULLABILITY_NULLABLE));
                    case BIGINT -> out.setI64(Type.I64.newBuilder().setNullability(NULLABILITY_NULLABLE));
                    case REAL -> out.setFp32(Type.FP32.newBuilder().setNullability(NULLABILITY_NULLABLE));
                    case DOUBLE -> out.setFp64(Type.FP64.newBuilder().setNullability(NULLABILITY_NULLABLE));
                    case VARCHAR -> out.setString(Type.String.newBuilder().setNullability(NULLABILITY_NULLABLE));
                    case JSON ->
                        out.setString(Type.String.newBuilder()
                                .setTypeVariationReference(JSON_VARIATION)
                                .setNullability(NULLABILITY_NULLABLE));
                    case BLOB -> out.setBinary(Type.Binary.newBuilder().setNullability(NULLABILITY_NULLABLE));
                    case ENUM -> throw inexpressible(type);
                    case UUID -> out.setUuid(Type.UUID.newBuilder().setNullability(NULLABILITY_NULLABLE));
                    case DATE -> out.setDate(Type.Date.newBuilder().setNullability(NULLABILITY_NULLABLE));
                    case DECIMAL ->
                        out.setDecimal(Type.Decimal.newBuilder()
                                .setPrecision(type.precision())
                                .setScale(type.scale())
                                .setNullability(NULLABILITY_NULLABLE));
                    case TIME ->
                        out.setPrecisionTime(Type.PrecisionTime.newBuilder()
                                .setPrecision(MICROSECONDS)
                                .setNullability(NULLABILITY_NULLABLE));
                    case TIMESTAMP, TIMESTAMP_NS ->
                        out.setPrecisionTimestamp(Type.PrecisionTimestamp.newBuilder()
                                .setPrecision(precision(type))
                                .setNullability(NULLABILITY_NULLABLE));
                    case TIMESTAMPTZ ->
                        out.setPrecisionTimestampTz(Type.PrecisionTimestampTZ.newBuilder()
                                .setPrecision(MICROSECONDS)
                                .setNullability(NULLABILITY_NULLABLE));
                    case INTERVAL ->
                        out.setIntervalCompound(Type.IntervalCompound.newBuilder()
                                .setPrecision(MICROSECONDS)
                                .setNullability(NULLABILITY_NULLABLE));
                    case LIST ->
                        out.setList(Type.List.newBuilder()
                                .setType(write(type.element()))
                                .setNullability(NULLABILITY_NULLABLE));
                    case MAP ->
                        out.setMap(Type.Map.newBuilder()
                                .setKey(write(type.child(0)))
                                .setValue(write(type.child(1)))
                                .setNullability(NULLABILITY_NULLABLE));
                    case STRUCT -> out.setStruct(struct(type.children()).setNullability(NULLABILITY_NULLABLE));
                })
                .build();
    }

    static SheafException inexpressible(DataType type) {
        return new SheafException(ErrorKind.UNSUPPORTED, "The type " + type + " cannot be written as Substrait");
    }

    /** The digits after the second in a time or a timestamp. */
    static int precision(DataType type) {
        return type.equals(DataType.TIMESTAMP_NS) ? NANOSECONDS : MICROSECONDS;
    }

    private static Type.Struct.Builder struct(List<Field> fields) {
        return Type.Struct.newBuilder()
                .addAllTypes(fields.stream().map(field -> write(field.type())).toList());
    }

    public static NamedStruct schema(List<Field> fields) {
        return NamedStruct.newBuilder()
                .addAllNames(names(fields))
                .setStruct(struct(fields).setNullability(Type.Nullability.NULLABILITY_REQUIRED))
                .build();
    }

    public static List<String> names(List<Field> fields) {
        return fields.stream()
                .flatMap(field -> Stream.concat(Stream.of(field.name()), namesWithin(field.type()).stream()))
                .toList();
    }

    /** The names of the struct fields in a type, at any depth. */
    public static List<String> namesWithin(DataType type) {
        return type.kind() == TypeKind.STRUCT
                ? names(type.children())
                : type.children().stream()
                        .flatMap(child -> namesWithin(child.type()).stream())
                        .toList();
    }

    public static List<Field> fields(NamedStruct schema) {
        return fields(schema.getStruct().getTypesList(), schema.getNamesList());
    }

    public static List<Field> fields(List<Type> types, List<String> names) {
        Iterator<String> remaining = names.iterator();
        List<Field> fields = fields(types, () -> {
            if (!remaining.hasNext()) {
                throw PlanErrors.invalid("the names " + names + " are too few for " + types.size() + " columns");
            }
            return remaining.next();
        });
        if (remaining.hasNext()) {
            throw PlanErrors.invalid("the names " + names + " are too many for " + types.size() + " columns");
        }
        return fields;
    }

    private static List<Field> fields(List<Type> types, Supplier<String> names) {
        var fields = new ArrayList<Field>();
        for (Type type : types) {
            fields.add(new Field(names.get(), read(type, names)));
        }
        return fields;
    }

    /** The type of an expression, whose struct fields are called f1, f2 and so on for want of names. */
    public static DataType read(Type type) {
        var count = new AtomicInteger();
        return read(type, () -> "f" + count.incrementAndGet());
    }

    private static DataType read(Type type, Supplier<String> names) {
        return switch (type.getKindCase()) {
            case BOOL -> DataType.BOOLEAN;
            case I8 -> DataType.TINYINT;
            case I16 -> DataType.SMALLINT;
            case I32 -> DataType.INTEGER;
            case I64 -> DataType.BIGINT;
            case FP32 -> DataType.REAL;
            case FP64 -> DataType.DOUBLE;
            case STRING -> text(type.getString().getTypeVariationReference());
            case VARCHAR, FIXED_CHAR -> DataType.VARCHAR;
            case BINARY, FIXED_BINARY -> DataType.BLOB;
            case UUID -> DataType.UUID;
            case DECIMAL ->
                DataType.decimal(
                        type.getDecimal().getPrecision(), type.getDecimal().getScale());
            case DATE -> DataType.DATE;
            case TIME, PRECISION_TIME -> DataType.TIME;
            case TIMESTAMP -> DataType.TIMESTAMP;
            case PRECISION_TIMESTAMP -> timestamp(type.getPrecisionTimestamp().getPrecision());
            case TIMESTAMP_TZ, PRECISION_TIMESTAMP_TZ -> DataType.TIMESTAMPTZ;
            case INTERVAL_YEAR, INTERVAL_DAY, INTERVAL_COMPOUND -> DataType.INTERVAL;
            case LIST -> DataType.list(read(type.getList().getType(), names));
            case MAP ->
                DataType.map(
                        read(type.getMap().getKey(), names), read(type.getMap().getValue(), names));
            case STRUCT -> DataType.struct(fields(type.getStruct().getTypesList(), names));
            case KIND_NOT_SET -> throw PlanErrors.invalid("a type is missing");
            default -> throw PlanErrors.unsupported("type " + PlanErrors.nameOf(type.getKindCase()));
        };
    }

    static DataType text(int variation) {
        return variation == JSON_VARIATION ? DataType.JSON : DataType.VARCHAR;
    }

    static DataType timestamp(int precision) {
        return precision > MICROSECONDS ? DataType.TIMESTAMP_NS : DataType.TIMESTAMP;
    }

    /** Whether Substrait cannot tell the two apart, so that a value of one needs no cast to pass for the other. */
    public static boolean areAlike(DataType first, DataType second) {
        return first.equals(second) || write(first).equals(write(second));
    }

    /** The type's name in a function's signature. */
    public static String shortName(DataType type) {
        return switch (type.kind()) {
            case BOOLEAN -> "bool";
            case TINYINT -> "i8";
            case SMALLINT -> "i16";
            case NULL, INTEGER -> "i32";
            case BIGINT -> "i64";
            case REAL -> "fp32";
            case DOUBLE -> "fp64";
            case DECIMAL -> "dec";
            case VARCHAR, JSON -> "str";
            case BLOB -> "vbin";
            case UUID -> "uuid";
            case ENUM -> throw inexpressible(type);
            case DATE -> "date";
            case TIME -> "pt";
            case TIMESTAMP, TIMESTAMP_NS -> "pts";
            case TIMESTAMPTZ -> "ptstz";
            case INTERVAL -> "icompound";
            case LIST -> "list";
            case STRUCT -> "struct";
            case MAP -> "map";
        };
    }
}
