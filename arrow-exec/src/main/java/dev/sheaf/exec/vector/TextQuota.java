package dev.sheaf.exec.vector;

import dev.sheaf.exec.memory.MemoryReservation;

/**
 * How much text a batch should hold. A batch is bounded in rows, and 2,048 documents of a megabyte would take gigabytes
 * in each operator, so long values travel in smaller batches.
 *
 * <p>An instance stops the strings and lists of one worker from growing further, for an owner that can start again
 * with fewer rows.
 */
public final class TextQuota {
    private static final int BATCHES_PER_BUDGET = 128;
    private static final long LEAST_BYTES = 128 << 10;
    private static final long MOST_BYTES = 8 << 20;

    private final long bytes;
    private boolean isEnforced;

    /** Leaves the vector that threw it, and whatever was filling that, in an unknown state. */
    public static final class Exceeded extends RuntimeException {
        private static final long serialVersionUID = 1;

        private Exceeded() {
            super(null, null, false, false);
        }
    }

    /** A quota that is not yet enforced. */
    public TextQuota(MemoryReservation memory) {
        bytes = bytesPerBatch(memory);
    }

    /** One row may have more. */
    public static long bytesPerBatch(MemoryReservation memory) {
        return Math.clamp(memory.budgetLimit() / BATCHES_PER_BUDGET, LEAST_BYTES, MOST_BYTES);
    }

    /** How many rows a batch should take, of {@code rows} that have {@code textBytes} together. */
    public static int rowsPerBatch(long textBytes, long rows, MemoryReservation memory) {
        long bytesPerRow = Math.max(textBytes / Math.max(rows, 1), 1);
        return Math.clamp(bytesPerBatch(memory) / bytesPerRow, 1, Batch.CAPACITY);
    }

    public void enforce(boolean enforced) {
        isEnforced = enforced;
    }

    void check(long wantedBytes) {
        if (isEnforced && wantedBytes > bytes) {
            throw new Exceeded();
        }
    }
}
