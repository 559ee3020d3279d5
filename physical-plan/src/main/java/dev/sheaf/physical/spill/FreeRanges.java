package dev.sheaf.physical.spill;

import java.util.Comparator;
import java.util.NavigableSet;
import java.util.TreeSet;

/** The holes in a file, so that it need not grow while earlier parts are unused. Neighbouring holes merge. */
final class FreeRanges {
    private final NavigableSet<Range> byOffset = new TreeSet<>(Comparator.comparingLong(Range::offset));
    private final NavigableSet<Range> byLength =
            new TreeSet<>(Comparator.comparingLong(Range::length).thenComparingLong(Range::offset));

    private record Range(long offset, long length) {
        long end() {
            return offset + length;
        }
    }

    /** The offset of {@code length} bytes cut from the smallest hole that has them, or -1. */
    long take(long length) {
        Range hole = byLength.ceiling(new Range(0, length));
        if (hole == null) {
            return -1;
        }
        remove(hole);
        if (hole.length > length) {
            add(new Range(hole.offset + length, hole.length - length));
        }
        return hole.offset;
    }

    /** Frees a range of a file of {@code size} bytes, and returns the size without any hole at the end. */
    long free(long offset, long length, long size) {
        var hole = new Range(offset, length);
        Range before = byOffset.lower(hole);
        Range after = byOffset.higher(hole);
        if (before != null && before.end() == offset) {
            remove(before);
            hole = new Range(before.offset, before.length + length);
        }
        if (after != null && after.offset == hole.end()) {
            remove(after);
            hole = new Range(hole.offset, hole.length + after.length);
        }
        if (hole.end() == size) {
            return hole.offset;
        }
        add(hole);
        return size;
    }

    private void add(Range range) {
        byOffset.add(range);
        byLength.add(range);
    }

    private void remove(Range range) {
        byOffset.remove(range);
        byLength.remove(range);
    }
}
