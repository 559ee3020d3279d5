package dev.sheaf.datasource.parquet.decode;

import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.FlatVector;
import java.util.Arrays;

/** Byte strings of one width, one after another from {@code offset}. */
final class FixedLengthBytes implements PageValues {
    private final byte[] data;
    private final int offset;
    private final int width;

    FixedLengthBytes(byte[] data, int offset, int width) {
        this.data = data;
        this.offset = offset;
        this.width = width;
    }

    @Override
    public void readRange(int first, int count, FlatVector target, int position) {
        BytesVector views = (BytesVector) target;
        views.borrow(data);
        int[] starts = views.starts();
        for (int i = 0; i < count; i++) {
            starts[position + i] = offset + (first + i) * width;
        }
        Arrays.fill(views.lengths(), position, position + count, width);
    }

    @Override
    public void read(Picks picks, FlatVector target) {
        BytesVector views = (BytesVector) target;
        views.borrow(data);
        int[] starts = views.starts();
        int[] lengths = views.lengths();
        for (int i = picks.from; i < picks.to; i++) {
            starts[picks.positions[i]] = offset + (picks.indexes[i] + picks.shift) * width;
            lengths[picks.positions[i]] = width;
        }
    }
}
