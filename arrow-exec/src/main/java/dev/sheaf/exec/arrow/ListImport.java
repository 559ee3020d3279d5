package dev.sheaf.exec.arrow;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.NestedWriter;
import java.util.Objects;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.complex.FixedSizeListVector;
import org.apache.arrow.vector.complex.LargeListVector;
import org.apache.arrow.vector.complex.LargeListViewVector;
import org.apache.arrow.vector.complex.ListViewVector;
import org.apache.arrow.vector.dictionary.DictionaryProvider;

/** Imports lists of every layout, and maps: the span of elements that the rows use, and then each row's share of it. */
final class ListImport implements ColumnImport {
    private final FieldVector source;
    private final DataType elementType;
    private final boolean isMap;
    private final ColumnImport elements;
    private final MemoryReservation memory;
    private final BufferReader buffers;
    private final NestedWriter writer;
    private final BytesVector target;
    private long[] starts = {};
    private long[] sizes = {};

    ListImport(
            FieldVector source,
            String column,
            DataType type,
            DictionaryProvider dictionaries,
            MemoryReservation memory) {
        this.source = source;
        this.memory = memory;
        elementType = type.element();
        isMap = type.kind() == TypeKind.MAP;
        elements = ColumnImport.of(source.getChildrenFromFields().getFirst(), column, dictionaries, memory);
        buffers = new BufferReader(memory);
        writer = new NestedWriter(memory);
        target = new BytesVector(0, memory);
    }

    @Override
    public BytesVector read(int from, int count) {
        buffers.startWithNulls(source, from, count, target);
        if (count == 0) {
            return target;
        }
        locate(from, count);
        long first = Integer.MAX_VALUE;
        long end = 0;
        for (int row = 0; row < count; row++) {
            if (!target.isNull(row) && sizes[row] != 0) {
                Objects.checkFromIndexSize(starts[row], sizes[row], Integer.MAX_VALUE);
                first = Math.min(first, starts[row]);
                end = Math.max(end, starts[row] + sizes[row]);
            }
        }
        first = Math.min(first, end);
        encode(elements.read((int) first, (int) (end - first)), first, count);
        return target;
    }

    private void encode(FlatVector span, long first, int count) {
        for (int row = 0; row < count; row++) {
            if (!target.isNull(row)) {
                for (int i = 0; i < sizes[row]; i++) {
                    int element = (int) (starts[row] - first) + i;
                    if (isMap && span.isNull(element)) {
                        throw new IllegalArgumentException("an entry of a map is NULL");
                    }
                    writer.addAt(span, element, elementType);
                }
                writer.finish(target, row);
            }
        }
    }

    private void locate(int from, int count) {
        starts = memory.grow(starts, count + 1L);
        sizes = memory.grow(sizes, count);
        switch (source) {
            case FixedSizeListVector fixed -> {
                for (int row = 0; row < count; row++) {
                    starts[row] = ((long) from + row) * fixed.getListSize();
                    sizes[row] = fixed.getListSize();
                }
            }
            case ListViewVector views -> {
                buffers.integers(views.getOffsetBuffer(), Integer.BYTES, from, count, starts);
                buffers.integers(views.getSizeBuffer(), Integer.BYTES, from, count, sizes);
            }
            case LargeListViewVector views -> {
                buffers.integers(views.getOffsetBuffer(), Long.BYTES, from, count, starts);
                buffers.integers(views.getSizeBuffer(), Long.BYTES, from, count, sizes);
            }
            default -> {
                int width = source instanceof LargeListVector ? Long.BYTES : Integer.BYTES;
                buffers.integers(source.getOffsetBuffer(), width, from, count + 1, starts);
                for (int row = 0; row < count; row++) {
                    sizes[row] = starts[row + 1] - starts[row];
                }
            }
        }
    }
}
