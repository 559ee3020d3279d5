package dev.sheaf.physical.aggregate;

import dev.sheaf.exec.vector.FixedVector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Cuts tables whose keys ascend into ranges of keys, such that nearly every range has groups in one table only and needs
 * no merging. That is so when the input is sorted by the key: only a key that straddles two morsels is in two tables.
 */
final class KeyRanges {
    /** Tables that take turns more often than this are merged by hash. */
    private static final int MIN_GROUPS_PER_RANGE = 512;

    private KeyRanges() {}

    /**
     * Returns the boundaries of the ranges, each as a position in every table, or null if the tables do not suit. No
     * range has more than {@code maxGroups} of a table.
     */
    static @Nullable List<int[]> of(List<Groups> tables, int maxGroups) {
        if (tables.size() == 1) {
            return slices(tables.getFirst().size(), maxGroups);
        }
        if (!tables.stream().allMatch(groups -> groups.table().keysAscend())) {
            return null;
        }
        long maxRanges = tables.stream().mapToLong(Groups::size).sum() / MIN_GROUPS_PER_RANGE;
        var boundaries = new ArrayList<int[]>();
        for (int[] next = new int[tables.size()]; next != null; next = after(next, tables, maxGroups)) {
            if (boundaries.size() > maxRanges) {
                return null;
            }
            boundaries.add(next);
        }
        return boundaries;
    }

    private static List<int[]> slices(int size, int maxGroups) {
        int count = Math.ceilDiv(size, maxGroups);
        return IntStream.rangeClosed(0, count)
                .mapToObj(i -> new int[] {(int) ((long) size * i / count)})
                .toList();
    }

    /** The next range is one key that several tables have, or else what one table has below all others. */
    private static int @Nullable [] after(int[] from, List<Groups> tables, int maxGroups) {
        IntToLongFunction head = table -> keysOf(tables.get(table))[from[table]];
        List<Integer> byHead = IntStream.range(0, from.length)
                .filter(table -> from[table] < tables.get(table).size())
                .boxed()
                .sorted(Comparator.comparingLong(head::applyAsLong))
                .toList();
        if (byHead.isEmpty()) {
            return null;
        }
        int first = byHead.getFirst();
        int[] to = from.clone();
        to[first] += Math.min(maxGroups, tables.get(first).size() - from[first]);
        if (byHead.size() > 1) {
            long rival = head.applyAsLong(byHead.get(1));
            int found = Arrays.binarySearch(keysOf(tables.get(first)), from[first], to[first], rival);
            to[first] = found >= 0 ? found : -found - 1;
            if (found == from[first]) {
                byHead.stream()
                        .filter(table -> head.applyAsLong(table) == rival)
                        .forEach(table -> to[table]++);
            }
        }
        return to;
    }

    private static long[] keysOf(Groups groups) {
        return ((FixedVector) groups.table().keys().column(0)).values();
    }
}
