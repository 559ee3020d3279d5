package dev.sheaf.exec.arrow;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.text.Utf8Check;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.BytesVector;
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

    private final FieldVector source;
    private final String column;
    private final MemoryReservation memory;
    private final BufferReader buffers;
    private final BytesVector target;
    private final boolean isText;
    private long[] offsets = {};

    BytesImport(FieldVector source, String column, DataType type, MemoryReservation memory) {
        this.source = source;
        this.column = column;
        this.memory = memory;
        buffers = new BufferReader(memory);
        target = new BytesVector(0, memory);
        isText = type.equals(DataType.VARCHAR);
    }

    @Override
    public BytesVector read(int from, int count) {
        buffers.startWithNulls(source, from, count, target);
        // An empty vector need not have even its first offset.
        if (count > 0) {
            switch (source) {
                case BaseVariableWidthViewVector views -> readViews(views.getDataBuffers(), from, count);
                case FixedSizeBinaryVector fixed -> readFixed(fixed.getByteWidth(), from, count);
                case BaseLargeVariableWidthVector _ -> readByOffsets(Long.BYTES, from, count);
                default -> readByOffsets(Integer.BYTES, from, count);
            }
        }
        if (isText && !Utf8Check.areValid(target, count)) {
            throw new SheafException(
                    ErrorKind.DATA, "The Arrow column '" + column + "' has text that is not valid UTF-8");
        }
        return target;
    }

    private void readByOffsets(int offsetWidth, int from, int count) {
        offsets = memory.grow(offsets, count + 1L);
        buffers.integers(source.getOffsetBuffer(), offsetWidth, from, count + 1, offsets);
        for (int i = 0; i < count; i++) {
            Objects.checkFromToIndex(offsets[i], offsets[i + 1], offsets[count]);
            target.starts()[i] = (int) (offsets[i] - offsets[0]);
            target.lengths()[i] = (int) (offsets[i + 1] - offsets[i]);
        }
        borrow(offsets[0], offsets[count] - offsets[0]);
    }

    private void readFixed(int width, int from, int count) {
        borrow((long) from * width, (long) count * width);
        for (int i = 0; i < count; i++) {
            target.starts()[i] = i * width;
            target.lengths()[i] = width;
        }
    }

    private void borrow(long offset, long length) {
        target.borrow(buffers.bytes(source.getDataBuffer(), offset, length).array());
    }

    private void readViews(List<ArrowBuf> data, int from, int count) {
        ByteBuffer views = buffers.bytes(source.getDataBuffer(), (long) from * VIEW_BYTES, (long) count * VIEW_BYTES);
        for (int i = 0, at = 0; i < count; i++, at += VIEW_BYTES) {
            int length = target.isNull(i) ? 0 : views.getInt(at);
            if (length >= 0 && length <= VIEW_BYTES - Integer.BYTES) {
                target.set(i, views.array(), views.arrayOffset() + at + Integer.BYTES, length);
            } else {
                ArrowBuf buffer = data.get(views.getInt(at + 2 * Integer.BYTES));
                long offset = views.getInt(at + 3 * Integer.BYTES);
                Objects.checkFromIndexSize(offset, length, buffer.capacity());
                int start = target.allocate(i, length);
                buffer.getBytes(offset, target.data(), start, length);
            }
        }
    }
}
