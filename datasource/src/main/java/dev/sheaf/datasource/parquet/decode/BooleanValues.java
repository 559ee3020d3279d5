package dev.sheaf.datasource.parquet.decode;

import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.FlatVector;

/** Booleans as bare bits or as runs. */
final class BooleanValues implements PageValues {
    private final RunDecoder bits;
    private final int[] scratch;

    BooleanValues(RunDecoder bits, int[] scratch) {
        this.bits = bits;
        this.scratch = scratch;
    }

    @Override
    public void readRange(int first, int count, FlatVector target, int position) {
        long[] values = ((FixedVector) target).values();
        for (int done = 0; done < count; done += scratch.length) {
            int length = Math.min(scratch.length, count - done);
            bits.readRange(first + done, length, scratch, 0);
            for (int i = 0; i < length; i++) {
                values[position + done + i] = scratch[i];
            }
        }
    }

    @Override
    public void read(Picks picks, FlatVector target) {
        long[] values = ((FixedVector) target).values();
        bits.read(picks, scratch);
        for (int i = picks.from; i < picks.to; i++) {
            values[picks.positions[i]] = scratch[picks.positions[i]];
        }
    }
}
