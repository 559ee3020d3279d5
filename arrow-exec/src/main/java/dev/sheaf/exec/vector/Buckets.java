package dev.sheaf.exec.vector;

import java.util.Arrays;

/** Sorts positions by a small number, in one counting pass. */
public final class Buckets {
    private Buckets() {}

    /** For each bucket below {@code count}, the ascending positions {@code p} at which {@code bucketOf[p]} names it. */
    public static int[][] of(int[] bucketOf, int count) {
        var sizes = new int[count];
        for (int bucket : bucketOf) {
            sizes[bucket]++;
        }
        var buckets = new int[count][];
        Arrays.setAll(buckets, bucket -> new int[sizes[bucket]]);
        Arrays.fill(sizes, 0);
        for (int position = 0; position < bucketOf.length; position++) {
            int bucket = bucketOf[position];
            buckets[bucket][sizes[bucket]++] = position;
        }
        return buckets;
    }
}
