package dev.sheaf.exec.arrow;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.text.Utf8Check;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.FixedVector;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.BaseLargeVariableWidthVector;
import org.apache.arrow.vector.BaseVariableWidthViewVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.FixedSizeBinaryVector;

/** Imports text and binary values, whether offsets, views or a fixed width delimit them. */
final class BytesImport implements ColumnImport {
    /** A view is a length, and then either up to 12 bytes, or a prefix, a buffer's index and an offset. */
    private static final int VIEW_BYTES = 4 * Integer.BYTES;

    private final String column;
    private final boolean isText;
    private final BufferReader buffers;
    private final BytesVector target;
    private final FixedVector starts;
    private final FixedVector ends;

    BytesImport(String column, DataType type, MemoryReservation memory) {
        this.column = column;
        isText = type.isText();
        buffers = new BufferReader(memory);
        target = new BytesVector(0, memory);
        starts = new FixedVector(0, memory);
        ends = new FixedVector(0, memory);
    }

    @Override
    public BytesVector read(FieldVector source, Positions positions) {
        buffers.startWithNulls(source, positions, target);
        // An empty vector need not have even its first offset.
        if (positions.count() == 0) {
            return target;
        }
        ArrowBuf data = source.getDataBuffer();
        switch (source) {
            case BaseVariableWidthViewVector views -> readViews(data, views.getDataBuffers(), positions);
            case FixedSizeBinaryVector fixed -> readFixed(data, fixed.getByteWidth(), positions);
            case BaseLargeVariableWidthVector _ -> readByOffsets(source, Long.BYTES, positions);
            default -> readByOffsets(source, Integer.BYTES, positions);
        }
        if (isText && !Utf8Check.areValid(target, positions.count())) {
            throw new SheafException(
                    ErrorKind.DATA, "The Arrow column '" + column + "' has text that is not valid UTF-8");
        }
        return target;
    }

    private void readByOffsets(FieldVector source, int offsetWidth, Positions positions) {
        buffers.spans(source.getOffsetBuffer(), offsetWidth, positions, starts, ends);
        ArrowBuf data = source.getDataBuffer();
        int count = positions.count();
        long[] from = starts.values();
        long[] to = ends.values();
        if (!positions.isRange()) {
            for (int i = 0; i < count; i++) {
                copy(data, from[i], to[i] - from[i], i);
            }
            return;
        }
        if (!point(from, to, count, target.starts(), target.lengths())) {
            throw new IndexOutOfBoundsException("the offsets of the column '" + column + "' do not ascend");
        }
        target.borrow(buffers.bytes(data, from[0], to[count - 1] - from[0]));
    }

    /** Returns false if an offset is negative, or less than the one before. */
    private static boolean point(long[] from, long[] to, int count, int[] starts, int[] lengths) {
        long first = from[0];
        long signs = first;
        for (int i = 0; i < count; i++) {
            long length = to[i] - from[i];
            signs |= length | to[i];
            starts[i] = (int) (from[i] - first);
            lengths[i] = (int) length;
        }
        return signs >= 0;
    }

    private void copy(ArrowBuf data, long offset, long length, int position) {
        Objects.checkFromIndexSize(offset, length, data.capacity());
        int start = target.allocate(position, Math.toIntExact(length));
        data.getBytes(offset, target.data(), start, (int) length);
    }

    private void readFixed(ArrowBuf data, int width, Positions positions) {
        target.borrow(buffers.values(data, width, positions).array());
        for (int i = 0; i < positions.count(); i++) {
            target.starts()[i] = i * width;
            target.lengths()[i] = width;
        }
    }

    private void readViews(ArrowBuf viewBuffer, List<ArrowBuf> data, Positions positions) {
        ByteBuffer views = buffers.values(viewBuffer, VIEW_BYTES, positions);
        for (int i = 0, at = 0; i < positions.count(); i++, at += VIEW_BYTES) {
            int length = target.isNull(i) ? 0 : views.getInt(at);
            if (length >= 0 && length <= VIEW_BYTES - Integer.BYTES) {
                target.set(i, views.array(), views.arrayOffset() + at + Integer.BYTES, length);
            } else {
                copy(data.get(views.getInt(at + 2 * Integer.BYTES)), views.getInt(at + 3 * Integer.BYTES), length, i);
            }
        }
    }
}
