package dev.sheaf.exec.hash;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.FixedKeys;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.ListVector;
import dev.sheaf.exec.vector.NestedVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.StructVector;
import dev.sheaf.exec.vector.Vector;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;

/** Hashes keys to 32 bits. Equal values hash alike, whatever their encoding, width or sign of zero. */
public final class KeyHasher {
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long GOLDEN = 0x9E37_79B9_7F4A_7C15L;
    private static final long NULL_WORD = 0x5851_F42D_4C95_7F2DL;

    private KeyHasher() {}

    /** Writes the hash of each live row {@code r} to {@code hashes[r]}. */
    public static void hash(Vector[] keys, List<DataType> types, Selection rows, int[] hashes) {
        Arrays.fill(hashes, 0, rows.end(), 0);
        for (int i = 0; i < keys.length; i++) {
            DataType type = types.get(i);
            switch (keys[i].base()) {
                case BytesVector base -> addBytes(base, keys[i].ids(), rows, hashes);
                case NestedVector base -> addAny(base, type, keys[i].ids(), rows, hashes);
                case FixedVector base -> {
                    if (!type.comparesAsInteger() || base.isWide() || base.mayHaveNulls()) {
                        addFixed(base, type, keys[i].ids(), rows, hashes);
                    } else if (keys[i] instanceof FlatVector && rows.count() > rows.end() / 2) {
                        addAllIntegers(base.values(), rows.end(), hashes);
                    } else {
                        addIntegers(base.values(), keys[i].ids(), rows, hashes);
                    }
                }
            }
        }
    }

    /** The hash of a one-column key that is this narrow integer. */
    public static int hash(long value) {
        return mix(0, value);
    }

    /** Which of {@code count} partitions a hash belongs to. It uses the high bits, and tables use the low. */
    public static int partition(int hash, int count) {
        return (int) ((Integer.toUnsignedLong(hash) * count) >>> Integer.SIZE);
    }

    private static int mix(int hash, long word) {
        return (int) ((scramble(word + hash * NULL_WORD) * GOLDEN) >>> Integer.SIZE);
    }

    private static long scramble(long word) {
        long product = word * GOLDEN;
        return product ^ (product >>> Integer.SIZE);
    }

    /** The compiler vectorizes this, so it is quicker than picking all but a few rows. */
    private static void addAllIntegers(long[] values, int end, int[] hashes) {
        for (int row = 0; row < end; row++) {
            hashes[row] = mix(hashes[row], values[row]);
        }
    }

    private static void addIntegers(long[] values, int[] ids, Selection selection, int[] hashes) {
        int[] rows = selection.rows();
        for (int i = 0; i < selection.count(); i++) {
            int row = rows[i];
            hashes[row] = mix(hashes[row], values[ids[row]]);
        }
    }

    private static void addFixed(FixedVector base, DataType type, int[] ids, Selection selection, int[] hashes) {
        int[] rows = selection.rows();
        for (int i = 0; i < selection.count(); i++) {
            int row = rows[i];
            int id = ids[row];
            hashes[row] = mix(hashes[row], base.isNull(id) ? NULL_WORD : fixedWord(base, id, type));
        }
    }

    private static long fixedWord(FixedVector values, int position, DataType type) {
        long low = FixedKeys.low(values, position, type);
        return low + scramble(FixedKeys.high(values, position, type) ^ (low >> 63));
    }

    private static void addAny(FlatVector base, DataType type, int[] ids, Selection selection, int[] hashes) {
        int[] rows = selection.rows();
        for (int i = 0; i < selection.count(); i++) {
            hashes[rows[i]] = mix(hashes[rows[i]], word(base, ids[rows[i]], type));
        }
    }

    private static long word(FlatVector values, int position, DataType type) {
        if (values.isNull(position)) {
            return NULL_WORD;
        }
        return switch (values) {
            case FixedVector fixed -> fixedWord(fixed, position, type);
            case BytesVector text -> fold(text.data(), text.starts()[position], text.lengths()[position]);
            case ListVector lists -> {
                DataType element = type.element();
                long word = lists.lengths()[position];
                for (int at = lists.starts()[position]; at < lists.end(position); at++) {
                    word = scramble(word) + word(lists.elements(), at, element);
                }
                yield word;
            }
            case StructVector structs -> {
                long word = 0;
                for (int field = 0; field < structs.width(); field++) {
                    word = scramble(word) + word(structs.field(field), position, type.child(field));
                }
                yield word;
            }
        };
    }

    private static void addBytes(BytesVector base, int[] ids, Selection selection, int[] hashes) {
        int[] rows = selection.rows();
        for (int i = 0; i < selection.count(); i++) {
            int row = rows[i];
            int id = ids[row];
            long word = base.isNull(id) ? NULL_WORD : fold(base.data(), base.starts()[id], base.lengths()[id]);
            hashes[row] = mix(hashes[row], word);
        }
    }

    private static long fold(byte[] data, int start, int length) {
        int end = start + length;
        long word = length;
        if (length < Long.BYTES) {
            for (int at = start; at < end; at++) {
                word = word << Byte.SIZE | (data[at] & 0xFF);
            }
            return word;
        }
        for (int at = start; at < end - Long.BYTES; at += Long.BYTES) {
            word = scramble(word ^ (long) WORDS.get(data, at));
        }
        return word ^ (long) WORDS.get(data, end - Long.BYTES);
    }
}
