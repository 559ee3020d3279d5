package dev.sheaf.exec.vector;

import java.util.Arrays;
import java.util.stream.IntStream;

/** The live rows of a batch: the first {@link #count} entries of {@link #rows}, strictly ascending. */
public final class Selection {
    /** 0, 1, 2, ... Never written. */
    static final int[] IDENTITY = IntStream.range(0, Batch.CAPACITY).toArray();

    private static final byte[] NO_MARKS = {};

    private final int[] rows;
    private int count;

    /** By row, and all zero between calls. */
    private byte[] marks = NO_MARKS;

    /** An empty selection to write into. */
    public Selection() {
        this(new int[Batch.CAPACITY], 0);
    }

    private Selection(int[] rows, int count) {
        this.rows = rows;
        this.count = count;
    }

    /** Rows 0 to {@code count - 1}. Read-only. */
    public static Selection first(int count) {
        return new Selection(IDENTITY, count);
    }

    public int[] rows() {
        return rows;
    }

    public int count() {
        return count;
    }

    /** Ends a write to {@link #rows}. */
    public Selection setCount(int newCount) {
        count = newCount;
        return this;
    }

    public boolean isEmpty() {
        return count == 0;
    }

    /** One past the last live row. */
    public int end() {
        return count == 0 ? 0 : rows[count - 1] + 1;
    }

    /** Whether the rows are 0 to {@code count - 1}, so that a loop can do without them. */
    public boolean isDense() {
        return end() == count;
    }

    /** Becomes {@code length} entries of {@code source}, starting at entry {@code from}. */
    public Selection setSlice(Selection source, int from, int length) {
        System.arraycopy(source.rows, from, rows, 0, length);
        return setCount(length);
    }

    public Selection set(Selection source) {
        return setSlice(source, 0, source.count);
    }

    /** Becomes the rows of {@code all} that are not in its subset {@code removed}. May be {@code all} itself. */
    public Selection setDifference(Selection all, Selection removed) {
        // Marking is several times quicker than merging, where each step waits for the load of the one before.
        if (marks.length == 0) {
            marks = new byte[Batch.CAPACITY];
        }
        int end = removed.end();
        mark(marks, removed.rows, removed.count);
        setCount(keepUnmarked(marks, all.rows, all.count, rows));
        Arrays.fill(marks, 0, end, (byte) 0);
        return this;
    }

    private static void mark(byte[] marks, int[] rows, int count) {
        for (int i = 0; i < count; i++) {
            marks[rows[i]] = 1;
        }
    }

    private static int keepUnmarked(byte[] marks, int[] rows, int count, int[] output) {
        int kept = 0;
        for (int i = 0; i < count; i++) {
            int row = rows[i];
            output[kept] = row;
            kept += marks[row] ^ 1;
        }
        return kept;
    }

    /** The rows of {@code source} where {@code vector} is not NULL: {@code source} if it has no NULLs, else this. */
    public Selection withoutNulls(Selection source, Vector vector) {
        if (!vector.mayHaveNulls()) {
            return source;
        }
        boolean[] nulls = vector.base().nulls();
        int[] ids = vector.ids();
        int kept = 0;
        for (int i = 0; i < source.count; i++) {
            int row = source.rows[i];
            rows[kept] = row;
            kept += nulls[ids[row]] ? 0 : 1;
        }
        return setCount(kept);
    }
}
