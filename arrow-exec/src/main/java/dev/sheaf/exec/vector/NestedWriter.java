package dev.sheaf.exec.vector;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.NestedEncoding;
import dev.sheaf.exec.type.NestedReader;
import dev.sheaf.exec.type.OrderKeys;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.type.TypeKind;
import java.util.Arrays;
import java.util.List;

/**
 * A reusable builder of one value in the {@link NestedEncoding}. The caller adds elements of the types that the value's
 * type calls for; nothing checks them. The outermost value needs no {@link #begin}, so {@code {'a': 1, 'b': [NULL]}}
 * is:
 *
 * <pre>
 * writer.addLong(1).begin().addNull().end().finish(vector, row);
 * </pre>
 */
public final class NestedWriter {
    private static final int MAX_FIXED_ELEMENT = 1 + 3 * Long.BYTES;

    private final MemoryReservation memory;
    private final boolean writesKeys;
    private byte[] data = {};
    private int length;
    private int additions;

    public NestedWriter(MemoryReservation memory) {
        this(memory, false);
    }

    private NestedWriter(MemoryReservation memory, boolean writesKeys) {
        this.memory = memory;
        this.writesKeys = writesKeys;
    }

    /** A writer whose bytes are equal, and ordered, as the values are. They are not for reading back. */
    public static NestedWriter ofKeys(MemoryReservation memory) {
        return new NestedWriter(memory, true);
    }

    /** The value whose {@link Scalar#elements} are {@code elements}. */
    public static Scalar scalar(DataType type, List<Scalar> elements) {
        var writer = new NestedWriter(MemoryReservation.unbudgeted());
        elements.forEach(writer::add);
        return writer.toScalar(type);
    }

    Scalar toScalar(DataType type) {
        return Scalar.ofBytes(type, Arrays.copyOf(data, length));
    }

    /** The bytes so far are the first {@link #length} of these. */
    public byte[] data() {
        return data;
    }

    public int length() {
        return length;
    }

    /** Drops whatever was added since the last {@link #finish}. */
    public NestedWriter clear() {
        length = 0;
        return this;
    }

    /** Stores the value in a nested vector, or its bytes in a vector of strings, and starts the next. */
    public void finish(FlatVector target, int position) {
        target.set(position, data, 0, length);
        length = 0;
    }

    /** Opens an element that is itself a list, a struct, a map or a map's entry. */
    public NestedWriter begin() {
        return addTag(NestedEncoding.NESTED);
    }

    public NestedWriter end() {
        return addTag(NestedEncoding.END);
    }

    public NestedWriter addNull() {
        return addTag(NestedEncoding.NULL);
    }

    public NestedWriter add(Vector source, int row, DataType type) {
        int position = source.ids()[row];
        return addAt(source.base(), position, type);
    }

    /** Like {@link #add(Vector, int, DataType)}, for a vector that may be longer than a batch. */
    public NestedWriter addAt(FlatVector source, int position, DataType type) {
        if (source.isNull(position)) {
            return addNull();
        }
        return switch (source) {
            case FixedVector fixed -> addFixed(fixed.high(position), fixed.values()[position], type);
            case BytesVector bytes -> addBytes(bytes.data(), bytes.starts()[position], bytes.lengths()[position]);
            case NestedVector nested -> begin().addParts(nested, position, type).end();
        };
    }

    /** Adds each element or field of a value that is not NULL. */
    public NestedWriter addParts(NestedVector source, int position, DataType type) {
        switch (source) {
            case ListVector lists -> {
                DataType element = type.element();
                for (int at = lists.starts()[position]; at < lists.end(position); at++) {
                    addAt(lists.elements(), at, element);
                }
            }
            case StructVector structs -> {
                for (int field = 0; field < structs.width(); field++) {
                    addAt(structs.field(field), position, type.child(field));
                }
            }
        }
        return this;
    }

    public NestedWriter add(Scalar value) {
        if (value.isNull()) {
            return addNull();
        }
        return value.type().isBytes()
                ? addValue(value.bytes(), 0, value.bytes().length, value.type())
                : addFixed(value.high(), value.low(), value.type());
    }

    /** Adds the reader's current element. */
    public NestedWriter add(NestedReader element) {
        return addEncoded(element.data(), element.start(), element.end() - element.start());
    }

    /** Adds elements that are already encoded, such as all those of another list. */
    public NestedWriter addEncoded(byte[] source, int offset, int count) {
        reserve(count);
        System.arraycopy(source, offset, data, length, count);
        length += count;
        return this;
    }

    /** Adds an element of a type that {@linkplain DataType#comparesAsInteger compares as an integer}. */
    public NestedWriter addLong(long bits) {
        return addInteger(bits >> 63, bits);
    }

    /** Adds an element of any fixed-width type, stored as {@link TypeKind} describes. */
    public NestedWriter addFixed(long high, long low, DataType type) {
        if (type.isFloating()) {
            addTag(NestedEncoding.FLOAT).putOrderKey(writesKeys ? OrderKeys.ofDouble(low) : low ^ ((low >> 63) >>> 1));
        } else if (type.kind() == TypeKind.INTERVAL) {
            addTag(NestedEncoding.INTERVAL).putOrderKey(OrderKeys.highOfInterval(high, low));
            putOrderKey(OrderKeys.lowOfInterval(low));
            putOrderKey(writesKeys ? 0 : high);
        } else {
            addInteger(high, low);
        }
        return this;
    }

    /** Adds a text or a blob. */
    public NestedWriter addBytes(byte[] source, int offset, int count) {
        addTag(NestedEncoding.BYTES);
        int plain = offset;
        for (int at = offset; at < offset + count; at++) {
            if (Byte.toUnsignedInt(source[at]) <= NestedEncoding.ESCAPE) {
                addEncoded(source, plain, at - plain).addTag(NestedEncoding.ESCAPE);
                data[length++] = (byte) (source[at] + 1);
                plain = at + 1;
            }
        }
        return addEncoded(source, plain, offset + count - plain).end();
    }

    private NestedWriter addValue(byte[] source, int offset, int count, DataType type) {
        return type.isNested() ? begin().addEncoded(source, offset, count).end() : addBytes(source, offset, count);
    }

    private NestedWriter addInteger(long high, long low) {
        long sign = high >> 63;
        int highBytes = significantBytes(high ^ sign);
        int lowBytes = highBytes > 0 ? Long.BYTES : significantBytes(low ^ sign);
        int count = highBytes + lowBytes;
        addTag((byte) (sign == 0 ? NestedEncoding.ZERO + count : NestedEncoding.ZERO - 1 - count));
        put(high, highBytes);
        put(low, lowBytes);
        return this;
    }

    private static int significantBytes(long word) {
        return Long.BYTES - Long.numberOfLeadingZeros(word) / Byte.SIZE;
    }

    /** Also makes room for the longest fixed payload. */
    private NestedWriter addTag(byte tag) {
        reserve(MAX_FIXED_ELEMENT);
        data[length++] = tag;
        return this;
    }

    private void putOrderKey(long key) {
        put(key ^ NestedEncoding.SIGN_BIT, Long.BYTES);
    }

    private void put(long word, int count) {
        for (int shift = (count - 1) * Byte.SIZE; shift >= 0; shift -= Byte.SIZE) {
            data[length++] = (byte) (word >> shift);
        }
    }

    private void reserve(int count) {
        Checkpoint.at(additions++);
        if (count > data.length - length) {
            data = memory.grow(data, (long) length + count);
        }
    }
}
