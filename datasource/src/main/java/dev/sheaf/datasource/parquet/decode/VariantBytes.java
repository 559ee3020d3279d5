package dev.sheaf.datasource.parquet.decode;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.exec.function.cast.ToJson;
import dev.sheaf.exec.json.JsonWriter;
import dev.sheaf.exec.text.Utf8Check;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.type.Uuids;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;

/**
 * Writes values in the binary form of Parquet's VARIANT as JSON. A value's first byte has its basic type in the low two bits,
 * and a header in the others. Keys are numbers in the dictionary that the row's metadata holds. All numbers are little-endian.
 */
final class VariantBytes {
    private static final int PRIMITIVE = 0;
    private static final int SHORT_STRING = 1;
    private static final int OBJECT = 2;
    private static final int VERSION = 1;

    /** In the order of their numbers. */
    private enum Primitive {
        NULL,
        TRUE,
        FALSE,
        INT8,
        INT16,
        INT32,
        INT64,
        DOUBLE,
        DECIMAL4,
        DECIMAL8,
        DECIMAL16,
        DATE,
        TIMESTAMPTZ,
        TIMESTAMP,
        FLOAT,
        BINARY,
        STRING,
        TIME,
        TIMESTAMPTZ_NANOS,
        TIMESTAMP_NANOS,
        UUID
    }

    private static final List<Primitive> PRIMITIVES = List.of(Primitive.values());

    private final byte[] metadata;
    private final JsonWriter json;
    private final ToJson values;

    VariantBytes(Scalar metadata, JsonWriter json, ToJson values) {
        this.metadata = bytesOf(metadata);
        this.json = json;
        this.values = values;
        long version = unsigned(this.metadata, 0, 1) & 0xF;
        if (version != VERSION) {
            throw new PageException(
                    ErrorKind.UNSUPPORTED, "has a VARIANT of version " + version + ", which is not supported", null);
        }
    }

    static PageException damaged(String reason) {
        return new PageException(ErrorKind.DATA, "has a damaged VARIANT: " + reason, null);
    }

    private static byte[] bytesOf(Scalar field) {
        if (field.isNull() || !(field.type().isText() || field.type().equals(DataType.BLOB))) {
            throw damaged("its metadata or its value is not binary");
        }
        return field.bytes();
    }

    void write(Scalar value) {
        write(bytesOf(value), 0);
    }

    /** Gives each key of an object, with what writes its value. */
    void forEachMember(Scalar object, BiConsumer<byte[], Runnable> action) {
        forEachMember(bytesOf(object), 0, action);
    }

    void writeObject(Map<byte[], Runnable> members) {
        json.open('{');
        for (Map.Entry<byte[], Runnable> member : members.entrySet()) {
            writeString(member.getKey());
            json.asKey();
            member.getValue().run();
        }
        json.close('}');
    }

    private void write(byte[] data, long at) {
        int first = (int) unsigned(data, at, 1);
        int header = first >> 2;
        switch (first & 3) {
            case PRIMITIVE -> writePrimitive(header, data, at + 1);
            case SHORT_STRING -> writeString(slice(data, at + 1, header));
            case OBJECT -> {
                var members = new TreeMap<byte[], Runnable>(Arrays::compareUnsigned);
                forEachMember(data, at, members::put);
                writeObject(members);
            }
            default -> writeArray(header, data, at + 1);
        }
    }

    /** A count, the numbers of the keys, one more offset than that, and the values. */
    private void forEachMember(byte[] data, long at, BiConsumer<byte[], Runnable> action) {
        int first = (int) unsigned(data, at, 1);
        if ((first & 3) != OBJECT) {
            throw damaged("a value that has shredded keys is no object");
        }
        int offsetBytes = (first >> 2 & 3) + 1;
        int keyBytes = (first >> 4 & 3) + 1;
        int countBytes = (first >> 6 & 1) == 0 ? 1 : Integer.BYTES;
        long count = unsigned(data, at + 1, countBytes);
        long keys = at + 1 + countBytes;
        long offsets = keys + count * keyBytes;
        long members = offsets + (count + 1) * offsetBytes;
        for (long i = 0; i < count; i++) {
            long value = members + unsigned(data, offsets + i * offsetBytes, offsetBytes);
            action.accept(key(unsigned(data, keys + i * keyBytes, keyBytes)), () -> write(data, value));
        }
    }

    /** A count, one more offset than that, and the values. */
    private void writeArray(int header, byte[] data, long at) {
        int offsetBytes = (header & 3) + 1;
        int countBytes = (header >> 2 & 1) == 0 ? 1 : Integer.BYTES;
        long count = unsigned(data, at, countBytes);
        long offsets = at + countBytes;
        long elements = offsets + (count + 1) * offsetBytes;
        json.open('[');
        for (long i = 0; i < count; i++) {
            write(data, elements + unsigned(data, offsets + i * offsetBytes, offsetBytes));
        }
        json.close(']');
    }

    /** The metadata is a header, a count, one more offset than that, and the keys. */
    private byte[] key(long number) {
        int width = (Byte.toUnsignedInt(metadata[0]) >> 6) + 1;
        long count = unsigned(metadata, 1, width);
        if (number >= count) {
            throw damaged("a key is not in its metadata");
        }
        long start = unsigned(metadata, 1 + (number + 1) * width, width);
        long end = unsigned(metadata, 1 + (number + 2) * width, width);
        return slice(metadata, 1 + (count + 2) * width + start, end - start);
    }

    private void writePrimitive(int number, byte[] data, long at) {
        if (number >= PRIMITIVES.size()) {
            throw new PageException(
                    ErrorKind.UNSUPPORTED, "has a VARIANT of type " + number + ", which is not supported", null);
        }
        values.write(
                switch (PRIMITIVES.get(number)) {
                    case NULL -> Scalar.nullOf(DataType.NULL);
                    case TRUE -> Scalar.TRUE;
                    case FALSE -> Scalar.FALSE;
                    case INT8 -> Scalar.ofLong(DataType.BIGINT, signed(data, at, Byte.BYTES));
                    case INT16 -> Scalar.ofLong(DataType.BIGINT, signed(data, at, Short.BYTES));
                    case INT32 -> Scalar.ofLong(DataType.BIGINT, signed(data, at, Integer.BYTES));
                    case INT64 -> ofLong(DataType.BIGINT, data, at);
                    case DOUBLE -> ofLong(DataType.DOUBLE, data, at);
                    case FLOAT ->
                        Scalar.ofDouble(DataType.REAL, Float.intBitsToFloat((int) unsigned(data, at, Float.BYTES)));
                    case DECIMAL4 -> decimal(data, at, Integer.BYTES);
                    case DECIMAL8 -> decimal(data, at, Long.BYTES);
                    case DECIMAL16 -> decimal(data, at, 2 * Long.BYTES);
                    case DATE -> Scalar.ofLong(DataType.DATE, signed(data, at, Integer.BYTES));
                    case TIME -> ofLong(DataType.TIME, data, at);
                    case TIMESTAMP -> ofLong(DataType.TIMESTAMP, data, at);
                    case TIMESTAMPTZ -> ofLong(DataType.TIMESTAMPTZ, data, at);
                    case TIMESTAMP_NANOS -> ofLong(DataType.TIMESTAMP_NS, data, at);
                    // As a shredded column of this type is read.
                    case TIMESTAMPTZ_NANOS ->
                        Scalar.ofLong(DataType.TIMESTAMPTZ, Math.floorDiv(unsigned(data, at, Long.BYTES), 1000));
                    case BINARY -> Scalar.ofBytes(DataType.BLOB, prefixed(data, at));
                    case STRING -> Scalar.ofBytes(DataType.VARCHAR, checked(prefixed(data, at)));
                    case UUID -> Scalar.ofBytes(DataType.UUID, slice(data, at, Uuids.BYTES));
                });
    }

    private static Scalar ofLong(DataType type, byte[] data, long at) {
        return Scalar.ofLong(type, unsigned(data, at, Long.BYTES));
    }

    /** A scale, and the digits. */
    private static Scalar decimal(byte[] data, long at, int width) {
        int scale = (int) unsigned(data, at, 1);
        if (scale > DataType.MAX_PRECISION) {
            throw damaged("a decimal has the scale " + scale);
        }
        long low = signed(data, at + 1, Math.min(width, Long.BYTES));
        long high = width > Long.BYTES ? unsigned(data, at + 1 + Long.BYTES, Long.BYTES) : low >> (Long.SIZE - 1);
        int precision = width == Integer.BYTES ? 9 : width == Long.BYTES ? 18 : DataType.MAX_PRECISION;
        return Scalar.ofBits(DataType.decimal(Math.max(precision, scale), scale), high, low);
    }

    private void writeString(byte[] text) {
        json.string(checked(text), 0, text.length);
    }

    private static byte[] checked(byte[] text) {
        if (!Utf8Check.isValid(text, 0, text.length)) {
            throw damaged("a string is not valid UTF-8");
        }
        return text;
    }

    private static byte[] prefixed(byte[] data, long at) {
        return slice(data, at + Integer.BYTES, unsigned(data, at, Integer.BYTES));
    }

    private static byte[] slice(byte[] data, long at, long length) {
        requireWithin(data, at, length);
        return Arrays.copyOfRange(data, (int) at, (int) (at + length));
    }

    private static long signed(byte[] data, long at, int width) {
        int unused = (Long.BYTES - width) * Byte.SIZE;
        return (unsigned(data, at, width) << unused) >> unused;
    }

    private static long unsigned(byte[] data, long at, int width) {
        requireWithin(data, at, width);
        long value = 0;
        for (int i = width - 1; i >= 0; i--) {
            value = value << Byte.SIZE | Byte.toUnsignedInt(data[(int) at + i]);
        }
        return value;
    }

    private static void requireWithin(byte[] data, long at, long length) {
        if (length < 0 || at + length > data.length) {
            throw damaged("a part lies outside its bytes");
        }
    }
}
