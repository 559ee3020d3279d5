package dev.sheaf.exec.arrow;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.ListVector;
import dev.sheaf.exec.vector.MapKeys;
import java.util.Objects;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.complex.FixedSizeListVector;
import org.apache.arrow.vector.complex.LargeListVector;
import org.apache.arrow.vector.complex.LargeListViewVector;
import org.apache.arrow.vector.complex.ListViewVector;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/** Imports lists of every layout, and maps: the elements that the rows use, and then each row's share of them. */
final class ListImport implements ColumnImport {
    private final String column;
    private final @Nullable MapKeys keys;
    private final ColumnImport elements;
    private final MemoryReservation memory;
    private final BufferReader buffers;
    private final ListVector target;
    private final FixedVector starts;
    private final FixedVector sizes;
    private int[] picks = {};

    ListImport(Field field, String column, DataType type, DictionaryProvider dictionaries, MemoryReservation memory) {
        this.memory = memory;
        this.column = column;
        keys = type.kind() == TypeKind.MAP ? new MapKeys(type, memory) : null;
        elements = ColumnImport.of(field.getChildren().getFirst(), column, dictionaries, memory);
        buffers = new BufferReader(memory);
        target = (ListVector) FlatVector.allocate(type, 0, memory);
        starts = new FixedVector(0, memory);
        sizes = new FixedVector(0, memory);
    }

    @Override
    public ListVector read(FieldVector source, Positions positions) {
        buffers.startWithNulls(source, positions, target);
        if (positions.count() > 0) {
            locate(source, positions);
            FieldVector child = source.getChildrenFromFields().getFirst();
            target.borrow(elements.read(child, elementsOf(positions.count())));
            point(positions.count());
        }
        return target;
    }

    /** The elements of the rows that are not NULL, row after row. Usually that is how they lie. */
    private Positions elementsOf(int count) {
        long[] from = starts.values();
        long[] size = sizes.values();
        long first = 0;
        long total = 0;
        boolean isRange = true;
        for (int row = 0; row < count; row++) {
            size[row] = target.isNull(row) ? 0 : size[row];
            if (size[row] != 0) {
                Objects.checkFromIndexSize(from[row], size[row], Integer.MAX_VALUE);
                first = total == 0 ? from[row] : first;
                isRange &= from[row] == first + total;
                total += size[row];
            }
        }
        if (isRange) {
            return Positions.range((int) first, (int) total);
        }
        picks = memory.grow(picks, total);
        for (int row = 0, next = 0; row < count; row++) {
            for (int i = 0; i < size[row]; i++) {
                picks[next++] = (int) from[row] + i;
            }
        }
        return Positions.picked(picks, (int) total);
    }

    private void point(int count) {
        for (int row = 0, next = 0; row < count; next += target.lengths()[row++]) {
            target.starts()[row] = next;
            target.lengths()[row] = (int) sizes.values()[row];
            if (keys != null) {
                checkMap(keys, row);
            }
        }
    }

    private void checkMap(MapKeys check, int row) {
        for (int entry = target.starts()[row]; entry < target.end(row); entry++) {
            if (target.elements().isNull(entry)) {
                throw new IllegalArgumentException("an entry of a map is NULL");
            }
        }
        if (!check.areUnique(target, row)) {
            throw new SheafException(ErrorKind.DATA, "The Arrow column '" + column + "' has a map with a repeated key");
        }
    }

    private void locate(FieldVector source, Positions positions) {
        int count = positions.count();
        switch (source) {
            case FixedSizeListVector fixed -> {
                starts.ensureCapacity(count);
                sizes.ensureCapacity(count);
                for (int row = 0; row < count; row++) {
                    starts.values()[row] = (long) positions.get(row) * fixed.getListSize();
                    sizes.values()[row] = fixed.getListSize();
                }
            }
            case ListViewVector views -> {
                buffers.integers(views.getOffsetBuffer(), Integer.BYTES, positions, starts);
                buffers.integers(views.getSizeBuffer(), Integer.BYTES, positions, sizes);
            }
            case LargeListViewVector views -> {
                buffers.integers(views.getOffsetBuffer(), Long.BYTES, positions, starts);
                buffers.integers(views.getSizeBuffer(), Long.BYTES, positions, sizes);
            }
            default -> {
                int width = source instanceof LargeListVector ? Long.BYTES : Integer.BYTES;
                buffers.spans(source.getOffsetBuffer(), width, positions, starts, sizes);
                for (int row = 0; row < count; row++) {
                    sizes.values()[row] -= starts.values()[row];
                }
            }
        }
    }
}
