package dev.sheaf.datasource.parquet.meta;

import dev.sheaf.exec.vector.Selection;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/** The rows of one file that its table's log has deleted. Immutable. */
public final class DeletedRows {
    static final DeletedRows NONE = new DeletedRows(List.of(), new int[0]);

    /** For each row group, up to the last that has any, by their positions in it. */
    private final List<BitSet> positions;

    private final int[] counts;

    private DeletedRows(List<BitSet> positions, int[] counts) {
        this.positions = positions;
        this.counts = counts;
    }

    /** The positions {@code inFile} count from the file's first row. */
    public static DeletedRows of(BitSet inFile, Footer footer) {
        if (inFile.length() > footer.rowCount()) {
            throw footer.file()
                    .error("its table deletes the row at position " + (inFile.length() - 1) + ", but it has only "
                            + footer.rowCount() + " rows");
        }
        var positions = new ArrayList<BitSet>();
        for (int from = 0, to; from < inFile.length(); from = to) {
            to = (int) Math.min(from + footer.rowCount(positions.size()), inFile.length());
            positions.add(inFile.get(from, to));
        }
        return new DeletedRows(
                positions, positions.stream().mapToInt(BitSet::cardinality).toArray());
    }

    public int countIn(int rowGroup) {
        return rowGroup < counts.length ? counts[rowGroup] : 0;
    }

    public long count() {
        return Arrays.stream(counts).asLongStream().sum();
    }

    /**
     * Which of the {@code size} rows from {@code firstRow} of a row group are left.
     *
     * @param space takes the answer, unless that is all of them
     */
    public Selection left(int rowGroup, long firstRow, int size, Selection space) {
        if (countIn(rowGroup) == 0 || firstRow >= positions.get(rowGroup).length()) {
            return Selection.first(size);
        }
        BitSet deleted = positions.get(rowGroup).get((int) firstRow, Math.clamp(firstRow + size, 0, Integer.MAX_VALUE));
        if (deleted.isEmpty()) {
            return Selection.first(size);
        }
        long[] words = Arrays.copyOf(deleted.toLongArray(), Math.ceilDiv(size, Long.SIZE));
        int[] rows = space.rows();
        int count = 0;
        for (int row = 0; row < size; row++) {
            rows[count] = row;
            count += (int) (~words[row >>> 6] >>> row) & 1;
        }
        return space.setCount(count);
    }
}
