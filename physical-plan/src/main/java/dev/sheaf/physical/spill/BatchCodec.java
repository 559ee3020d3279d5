package dev.sheaf.physical.spill;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.ElementBatches;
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

/**
 * Rows as bytes, whatever the encoding of their vectors. A block is one or more segments, each with Arrow's buffers for
 * every column, unpadded and in native byte order. No other process reads them.
 *
 * <pre>
 * segment: int rows, column...
 * column:  byte flags, [validity bitmap], then
 *          fixed width: values of 64 bits, or of 128 if wide
 *          strings:     rows + 1 offsets of 32 bits, the bytes
 *          lists:       lengths of 32 bits, then a column for each batch of their elements
 *          structs:     for each run of rows that are not NULL, a column for each field
 * </pre>
 */
final class BatchCodec {
    private static final int HAS_NULLS = 1;
    private static final int IS_WIDE = 2;
    private static final VarHandle INT = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.nativeOrder());
    private static final VarHandle LONG = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());

    private BatchCodec() {}

    /** The length of the segment for entries {@code from} to {@code to - 1} of the selection. */
    static long length(Vector[] columns, Selection rows, int from, int to) {
        long bytes = Integer.BYTES;
        for (Vector column : columns) {
            bytes += length(column, rows, from, to);
        }
        return bytes;
    }

    private static long length(Vector column, Selection rows, int from, int to) {
        long count = (long) to - from;
        long values = switch (column.base()) {
            case FixedVector fixed -> count * (fixed.isWide() ? 2 : 1) * Long.BYTES;
            case BytesVector strings -> (count + 1) * Integer.BYTES + strings.textBytes(column.ids(), rows, from, to);
            case ListVector _ -> count * Integer.BYTES + foldParts(column, rows, from, to, 0, BatchCodec::addLength);
            case StructVector _ -> foldParts(column, rows, from, to, 0, BatchCodec::addLength);
        };
        return 1 + (column.mayHaveNulls() ? Math.ceilDiv(count, Byte.SIZE) : 0) + values;
    }

    private static long addLength(Vector part, Selection rows, int from, int to, long offset) {
        return offset + length(part, rows, from, to);
    }

    /** Measures or writes one column that starts at {@code offset}, and returns where it ends. */
    @FunctionalInterface
    private interface PartStep {
        long apply(Vector part, Selection rows, int from, int to, long offset);
    }

    /** Takes the columns within a nested one, in the order of the layout. */
    private static long foldParts(Vector column, Selection rows, int from, int to, long start, PartStep step) {
        long offset = start;
        if (!(column.base() instanceof StructVector structs)) {
            var batches = new ElementBatches(MemoryReservation.unbudgeted());
            for (batches.open(column, rows.rows(), from, to); batches.next(); ) {
                offset = step.apply(batches.elements(), batches.selection(), 0, batches.count(), offset);
            }
            return offset;
        }
        for (int first = from, end; first < to; first = end + 1) {
            end = nextNull(column, rows.rows(), first, to);
            for (int field = 0; end > first && field < structs.width(); field++) {
                offset = step.apply(StructVector.fieldOf(column, field), rows, first, end, offset);
            }
        }
        return offset;
    }

    private static int nextNull(Vector column, int[] rows, int from, int to) {
        int entry = from;
        while (entry < to && !column.isNull(rows[entry])) {
            entry++;
        }
        return entry;
    }

    /** Writes a segment at {@code start}, and returns where it ends. */
    static int encode(Vector[] columns, Selection selection, int from, int to, byte[] bytes, int start) {
        INT.set(bytes, start, to - from);
        int at = start + Integer.BYTES;
        for (Vector column : columns) {
            at = putColumn(column, selection, from, to, bytes, at);
        }
        return at;
    }

    private static int putColumn(Vector column, Selection selection, int from, int to, byte[] bytes, int start) {
        int[] rows = selection.rows();
        boolean wide = column.base() instanceof FixedVector fixed && fixed.isWide();
        bytes[start] = (byte) ((column.mayHaveNulls() ? HAS_NULLS : 0) | (wide ? IS_WIDE : 0));
        int at = start + 1;
        if (column.mayHaveNulls()) {
            at = putValidity(column.base().nulls(), column.ids(), rows, from, to, bytes, at);
        }
        if (column.base() instanceof ListVector lists) {
            for (int i = from; i < to; i++, at += Integer.BYTES) {
                INT.set(bytes, at, column.isNull(rows[i]) ? 0 : lists.lengths()[column.ids()[rows[i]]]);
            }
        }
        return switch (column.base()) {
            case FixedVector fixed -> putWords(fixed, column.ids(), rows, from, to, bytes, at);
            case BytesVector strings -> putStrings(strings, column.ids(), rows, from, to, bytes, at);
            case NestedVector _ ->
                (int) foldParts(
                        column,
                        selection,
                        from,
                        to,
                        at,
                        (part, live, first, end, offset) -> putColumn(part, live, first, end, bytes, (int) offset));
        };
    }

    private static int putValidity(boolean[] nulls, int[] ids, int[] rows, int from, int to, byte[] bytes, int at) {
        int end = at + Math.ceilDiv(to - from, Byte.SIZE);
        Arrays.fill(bytes, at, end, (byte) 0);
        for (int i = 0; i < to - from; i++) {
            bytes[at + (i >>> 3)] |= (byte) ((nulls[ids[rows[from + i]]] ? 0 : 1) << (i & 7));
        }
        return end;
    }

    private static int putWords(FixedVector fixed, int[] ids, int[] rows, int from, int to, byte[] bytes, int at) {
        int width = (fixed.isWide() ? 2 : 1) * Long.BYTES;
        long[] values = fixed.values();
        for (int i = 0; i < to - from; i++) {
            LONG.set(bytes, at + i * width, values[ids[rows[from + i]]]);
        }
        for (int i = 0; fixed.isWide() && i < to - from; i++) {
            LONG.set(bytes, at + i * width + Long.BYTES, fixed.highs()[ids[rows[from + i]]]);
        }
        return at + (to - from) * width;
    }

    private static int putStrings(BytesVector strings, int[] ids, int[] rows, int from, int to, byte[] bytes, int at) {
        int text = at + (to - from + 1) * Integer.BYTES;
        int offset = 0;
        INT.set(bytes, at, 0);
        for (int i = 0; i < to - from; i++) {
            int id = ids[rows[from + i]];
            if (!strings.isNull(id)) {
                int length = strings.lengths()[id];
                System.arraycopy(strings.data(), strings.starts()[id], bytes, text + offset, length);
                offset += length;
            }
            INT.set(bytes, at + (i + 1) * Integer.BYTES, offset);
        }
        return text + offset;
    }

    /** Refills {@code columns} with the {@code rows} rows of a block. Their strings borrow {@code bytes}. */
    static Batch decode(byte[] bytes, int rows, FlatVector[] columns) {
        for (FlatVector column : columns) {
            column.reset();
        }
        int at = 0;
        for (int first = 0; first < rows; ) {
            int count = (int) INT.get(bytes, at);
            at += Integer.BYTES;
            for (FlatVector column : columns) {
                at = getColumn(bytes, at, column, first, count);
            }
            first += count;
        }
        return new Batch(Arrays.copyOf(columns, columns.length, Vector[].class), Selection.first(rows));
    }

    private static int getColumn(byte[] bytes, int start, FlatVector column, int first, int count) {
        int flags = bytes[start];
        int at = (flags & HAS_NULLS) == 0
                ? start + 1
                : getValidity(bytes, start + 1, column.writableNulls(), first, count);
        return switch (column) {
            case FixedVector fixed -> getWords(bytes, at, (flags & IS_WIDE) != 0, fixed, first, count);
            case BytesVector strings -> getStrings(bytes, at, strings, first, count);
            case ListVector lists -> getLists(bytes, at, lists, first, count);
            case StructVector structs -> getStructs(bytes, at, structs, first, count);
        };
    }

    private static int getLists(byte[] bytes, int start, ListVector lists, int first, int count) {
        int at = start;
        int element = lists.usedElements();
        for (int i = 0; i < count; i++, at += Integer.BYTES) {
            lists.allocate(first + i, (int) INT.get(bytes, at));
        }
        for (; element < lists.usedElements(); element += Batch.CAPACITY) {
            at = getColumn(
                    bytes, at, lists.elements(), element, Math.min(lists.usedElements() - element, Batch.CAPACITY));
        }
        return at;
    }

    private static int getStructs(byte[] bytes, int start, StructVector structs, int first, int count) {
        int at = start;
        for (int from = first, to; from < first + count; from = to + 1) {
            to = structs.nextNull(from, first + count);
            for (int field = 0; to > from && field < structs.width(); field++) {
                at = getColumn(bytes, at, structs.field(field), from, to - from);
            }
        }
        return at;
    }

    private static int getValidity(byte[] bytes, int at, boolean[] nulls, int first, int count) {
        for (int i = 0; i < count; i++) {
            nulls[first + i] = (bytes[at + (i >>> 3)] >> (i & 7) & 1) == 0;
        }
        return at + Math.ceilDiv(count, Byte.SIZE);
    }

    private static int getWords(byte[] bytes, int at, boolean wide, FixedVector fixed, int first, int count) {
        int width = (wide ? 2 : 1) * Long.BYTES;
        long[] values = fixed.values();
        for (int i = 0; i < count; i++) {
            values[first + i] = (long) LONG.get(bytes, at + i * width);
        }
        if (wide || fixed.isWide()) {
            long[] highs = fixed.widen();
            for (int i = 0; i < count; i++) {
                highs[first + i] = wide ? (long) LONG.get(bytes, at + i * width + Long.BYTES) : values[first + i] >> 63;
            }
        }
        return at + count * width;
    }

    private static int getStrings(byte[] bytes, int at, BytesVector strings, int first, int count) {
        int text = at + (count + 1) * Integer.BYTES;
        int offset = 0;
        for (int i = 0; i < count; i++) {
            int end = (int) INT.get(bytes, at + (i + 1) * Integer.BYTES);
            strings.starts()[first + i] = text + offset;
            strings.lengths()[first + i] = end - offset;
            offset = end;
        }
        strings.borrow(bytes);
        return text + offset;
    }
}
