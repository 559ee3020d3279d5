package dev.sheaf.exec.regex;

import java.util.Arrays;
import java.util.List;

/** An immutable set of code points. */
final class CharSet {
    static final int ASCII = 128;
    static final CharSet ALL = range(0, Character.MAX_CODE_POINT);
    static final CharSet NEWLINE = range('\n', '\n');
    static final CharSet WORD = ranges("09AZ__az");

    /** Ascending: the first member of each range, and then the first code point past it. No two ranges touch. */
    private final int[] bounds;

    private final long[] asciiBits = new long[ASCII / Long.SIZE];

    private CharSet(int[] bounds) {
        this.bounds = bounds;
        for (int i = 0; i < bounds.length && bounds[i] < ASCII; i += 2) {
            for (int member = bounds[i]; member < Math.min(bounds[i + 1], ASCII); member++) {
                asciiBits[member / Long.SIZE] |= 1L << member;
            }
        }
    }

    static CharSet range(int first, int last) {
        return new CharSet(new int[] {first, last + 1});
    }

    /** Each two characters are the first and the last of a range. */
    static CharSet ranges(String pairs) {
        var builder = new Builder();
        for (int i = 0; i < pairs.length(); i += 2) {
            builder.add(pairs.charAt(i), pairs.charAt(i + 1));
        }
        return builder.build();
    }

    static CharSet union(List<CharSet> sets) {
        var builder = new Builder();
        sets.forEach(builder::add);
        return builder.build();
    }

    boolean contains(int character) {
        if (character < ASCII) {
            return (asciiBits[character >> 6] >>> character & 1) != 0;
        }
        int found = Arrays.binarySearch(bounds, character);
        return (found >= 0 ? found + 1 : ~found) % 2 == 1;
    }

    int rangeCount() {
        return bounds.length / 2;
    }

    int first(int range) {
        return bounds[2 * range];
    }

    int last(int range) {
        return bounds[2 * range + 1] - 1;
    }

    boolean isSingle() {
        return rangeCount() == 1 && first(0) == last(0);
    }

    CharSet complement() {
        var gaps = new Builder();
        int next = 0;
        for (int range = 0; range < rangeCount(); range++) {
            gaps.add(next, first(range) - 1);
            next = last(range) + 1;
        }
        gaps.add(next, Character.MAX_CODE_POINT);
        return gaps.build();
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof CharSet set && Arrays.equals(bounds, set.bounds);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(bounds);
    }

    /** Takes ranges in any order. They may overlap, or be empty. */
    static final class Builder {
        /** The first member in the high half, so that ranges sort by it. */
        private long[] ranges = new long[4];

        private int count;

        void add(int first, int last) {
            if (count == ranges.length) {
                ranges = Arrays.copyOf(ranges, 2 * count);
            }
            if (first <= last) {
                ranges[count++] = (long) first << Integer.SIZE | last;
            }
        }

        void add(CharSet set) {
            for (int range = 0; range < set.rangeCount(); range++) {
                add(set.first(range), set.last(range));
            }
        }

        CharSet build() {
            Arrays.sort(ranges, 0, count);
            int[] bounds = new int[2 * count];
            int size = 0;
            for (int i = 0; i < count; i++) {
                int first = (int) (ranges[i] >> Integer.SIZE);
                if (size == 0 || first > bounds[size - 1]) {
                    bounds[size] = first;
                    size += 2;
                }
                bounds[size - 1] = Math.max(bounds[size - 1], (int) ranges[i] + 1);
            }
            return new CharSet(Arrays.copyOf(bounds, size));
        }
    }
}
