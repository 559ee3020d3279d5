package dev.sheaf.physical.window;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.Vector;

/** {@code ntile}: tiles whose sizes differ by at most one row, the larger first. */
final class NtileColumn implements WindowColumn {
    private final Operand tiles;
    private final Runs partitions;
    private final FixedVector results;

    NtileColumn(Operand tiles, Partitions input) {
        this.tiles = tiles;
        this.partitions = input.extents();
        this.results = new FixedVector(Batch.CAPACITY, input.memory());
    }

    @Override
    public Vector compute(int first, int count) {
        results.reset();
        for (int i = 0; i < count; i++) {
            int position = first + i;
            if (tiles.isNull(position)) {
                results.setNull(i);
            } else {
                int start = partitions.start(position);
                results.values()[i] =
                        1L + tile(position - start, partitions.end(position) - start, tiles.bits(position));
            }
        }
        return results;
    }

    static long tile(long place, long rows, long requested) {
        if (requested <= 0) {
            throw new SheafException(
                    ErrorKind.INVALID, "The argument of ntile must be greater than zero, not " + requested);
        }
        long tiles = Math.min(requested, rows);
        long smallSize = rows / tiles;
        long largeTiles = rows % tiles;
        long inLargeTiles = largeTiles * (smallSize + 1);
        return place < inLargeTiles ? place / (smallSize + 1) : largeTiles + (place - inLargeTiles) / smallSize;
    }
}
