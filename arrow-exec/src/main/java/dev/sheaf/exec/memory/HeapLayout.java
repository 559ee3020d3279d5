package dev.sheaf.exec.memory;

/**
 * What a large array takes of a heap that is made of regions, as G1's is. An array of over half a region has whole
 * regions to itself, so 2,048 strings of 260 bytes take 1 MiB. A smaller one never straddles two regions, so only two of
 * 0.34 regions fit in one.
 *
 * <p>The size of a region follows G1's default rule. Asking the JVM would load its management classes into every first
 * query, and the other collectors waste about as much or less.
 */
public final class HeapLayout {
    private static final int HEADER_BYTES = 16;
    private static final int REGIONS_PER_HEAP = 2048;

    /** Arrays of less than one part in this many of a region waste too little to count. */
    private static final int SMALL_PARTS = 8;

    static final long REGION_BYTES = regionBytes(Runtime.getRuntime().maxMemory());

    private HeapLayout() {}

    static long regionBytes(long heapBytes) {
        long wanted = Math.clamp(heapBytes / REGIONS_PER_HEAP, 1 << 20, 32 << 20);
        return Long.highestOneBit(2 * wanted - 1);
    }

    /** What an array takes whose elements have {@code bytes} in all. */
    public static long footprint(long bytes) {
        if (bytes < REGION_BYTES / SMALL_PARTS) {
            return bytes;
        }
        long size = bytes + HEADER_BYTES;
        return size > REGION_BYTES
                ? Math.ceilDiv(size, REGION_BYTES) * REGION_BYTES
                : REGION_BYTES / (REGION_BYTES / size);
    }
}
