package dev.sheaf.physical.spill;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;

/**
 * The bytes of a compact batch in a spill file. No other process reads them.
 *
 * <pre>
 * batch:  int rows, column...
 * column: byte flags, [a NULL byte per row], then
 *         fixed width: the low words, [the high words]
 *         strings:     the lengths, the bytes
 * </pre>
 */
final class BatchCodec {
    private static final int HAS_NULLS = 1;
    private static final int IS_WIDE = 2;

    private BatchCodec() {}

    /** {@code footprint} is the memory that the batch takes, which its columns' bytes never exceed. */
    static ByteBuffer encode(Batch batch, long footprint) {
        int rows = batch.count();
        var bytes = ByteBuffer.allocate(Math.toIntExact(Integer.BYTES + batch.columns().length + footprint));
        bytes.order(ByteOrder.nativeOrder()).putInt(rows);
        for (Vector column : batch.columns()) {
            boolean wide = column instanceof FixedVector fixed && fixed.isWide();
            bytes.put((byte) ((column.mayHaveNulls() ? HAS_NULLS : 0) | (wide ? IS_WIDE : 0)));
            for (int row = 0; column.mayHaveNulls() && row < rows; row++) {
                bytes.put((byte) (column.isNull(row) ? 1 : 0));
            }
            switch (column.base()) {
                case FixedVector fixed -> {
                    putWords(fixed.values(), rows, bytes);
                    putWords(fixed.highs(), wide ? rows : 0, bytes);
                }
                case BytesVector strings -> {
                    for (int row = 0; row < rows; row++) {
                        bytes.putInt(strings.lengths()[row]);
                    }
                    for (int row = 0; row < rows; row++) {
                        bytes.put(strings.data(), strings.starts()[row], strings.lengths()[row]);
                    }
                }
            }
        }
        return bytes.flip();
    }

    /** The strings of the result borrow the array of {@code bytes}. */
    static Batch decode(ByteBuffer bytes, List<DataType> types) {
        int rows = bytes.order(ByteOrder.nativeOrder()).getInt();
        var columns = new Vector[types.size()];
        for (int i = 0; i < columns.length; i++) {
            FlatVector column = FlatVector.allocate(types.get(i), rows, MemoryReservation.unbudgeted());
            int flags = bytes.get();
            for (int row = 0; (flags & HAS_NULLS) != 0 && row < rows; row++) {
                column.writableNulls()[row] = bytes.get() != 0;
            }
            switch (column) {
                case FixedVector fixed -> {
                    getWords(bytes, fixed.values(), rows);
                    if ((flags & IS_WIDE) != 0) {
                        getWords(bytes, fixed.widen(), rows);
                    }
                }
                case BytesVector strings -> getStrings(bytes, strings, rows);
            }
            columns[i] = column;
        }
        return new Batch(columns, Selection.first(rows));
    }

    private static void putWords(long[] words, int count, ByteBuffer bytes) {
        bytes.asLongBuffer().put(words, 0, count);
        bytes.position(bytes.position() + count * Long.BYTES);
    }

    private static void getWords(ByteBuffer bytes, long[] words, int count) {
        bytes.asLongBuffer().get(words, 0, count);
        bytes.position(bytes.position() + count * Long.BYTES);
    }

    private static void getStrings(ByteBuffer bytes, BytesVector strings, int count) {
        int start = bytes.position() + count * Integer.BYTES;
        for (int row = 0; row < count; row++) {
            strings.starts()[row] = bytes.arrayOffset() + start;
            strings.lengths()[row] = bytes.getInt();
            start += strings.lengths()[row];
        }
        strings.borrow(bytes.array());
        bytes.position(start);
    }
}
