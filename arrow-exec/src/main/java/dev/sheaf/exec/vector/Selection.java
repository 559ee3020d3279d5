package dev.sheaf.exec.vector;

import java.util.stream.IntStream;

/** The live rows of a batch: the first {@link #count} entries of {@link #rows}, strictly ascending. */
public final class Selection {
    /** 0, 1, 2, ... Never written. */
    static final int[] IDENTITY = IntStream.range(0, Batch.CAPACITY).toArray();

    private final int[] rows;
    private int count;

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
        int kept = 0;
        int next = 0;
        int i = 0;
        for (; next < removed.count; i++) {
            int row = all.rows[i];
            int isRemoved = row == removed.rows[next] ? 1 : 0;
            rows[kept] = row;
            kept += 1 - isRemoved;
            next += isRemoved;
        }
        System.arraycopy(all.rows, i, rows, kept, all.count - i);
        return setCount(kept + all.count - i);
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
