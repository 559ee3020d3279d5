package dev.sheaf.exec.function.aggregate;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.NestedWriter;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.util.Arrays;

/** Bytes for each group, which only grow at their end. As a partial state they are a BLOB, NULL if never appended to. */
public final class GroupBytes {
    private static final byte[] NONE = {};

    /** An array's header, and the reference to it. */
    private static final int BYTES_PER_GROUP = 24;

    private final MemoryReservation memory;
    private byte[][] data = {};
    private int[] lengths = {};
    private boolean[] started = {};

    GroupBytes(MemoryReservation memory) {
        this.memory = memory;
    }

    void ensureGroups(int count) {
        int known = data.length;
        if (count > known) {
            lengths = memory.grow(lengths, count);
            started = memory.grow(started, lengths.length);
            memory.reserve((long) (lengths.length - known) * BYTES_PER_GROUP);
            data = Arrays.copyOf(data, lengths.length);
            Arrays.fill(data, known, data.length, NONE);
        }
    }

    boolean isNull(int group) {
        return !started[group];
    }

    /** The group's bytes are the first {@link #length} of these. */
    public byte[] data(int group) {
        return data[group];
    }

    public int length(int group) {
        return lengths[group];
    }

    public void append(int group, byte[] source, int offset, int count) {
        int start = extend(group, count);
        System.arraycopy(source, offset, data[group], start, count);
    }

    /** Makes room for {@code count} more bytes, and returns where in {@link #data} to write them. */
    public int extend(int group, int count) {
        int start = lengths[group];
        // Storing a reference costs the collector's barrier, even if it is the same.
        if (count > data[group].length - start) {
            data[group] = memory.grow(data[group], (long) start + count);
        }
        lengths[group] = start + count;
        started[group] = true;
        return start;
    }

    /** Appends what the writer holds, and clears it. */
    void append(int group, NestedWriter writer) {
        append(group, writer.data(), 0, writer.length());
        writer.clear();
    }

    /** Appends each row's string, after {@code prefix}, unless it is NULL. */
    void appendAll(int[] groups, byte[] prefix, Vector strings, Selection selection) {
        var base = (BytesVector) strings.base();
        int[] ids = strings.ids();
        int[] rows = selection.rows();
        for (int i = 0; i < selection.count(); i++) {
            int id = ids[rows[i]];
            if (!base.isNull(id)) {
                append(groups[rows[i]], prefix, 0, prefix.length);
                append(groups[rows[i]], base.data(), base.starts()[id], base.lengths()[id]);
            }
        }
    }

    void merge(int[] groups, Vector states, Selection rows) {
        appendAll(groups, NONE, states, rows);
    }

    /** Leaves out the first {@code skipped} bytes of each group. */
    void write(int[] groups, int count, int skipped, FlatVector output) {
        for (int i = 0; i < count; i++) {
            int group = groups[i];
            if (isNull(group)) {
                output.setNull(i);
            } else {
                output.set(i, data[group], skipped, lengths[group] - skipped);
            }
        }
    }
}
