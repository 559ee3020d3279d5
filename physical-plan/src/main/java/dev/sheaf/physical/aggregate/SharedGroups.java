package dev.sheaf.physical.aggregate;

import dev.sheaf.exec.hash.HashRouter;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Groups that all workers add to, in one table for each hash partition. Once groups are too many for the processor's
 * cache, a table for each worker gains nothing: it holds most groups again, and merging hashes and copies each once more.
 *
 * <p>A worker claims a partition for one batch's rows. It never waits for one, because the holder may itself be waiting
 * for memory or for a slot. Rows whose partition stays taken go to the worker's own table, which is merged in at the end.
 */
final class SharedGroups {
    /** A worker's own table is given up at this size. */
    private static final int MIN_GROUPS = 1 << 16;

    private static final int PARTITIONS_PER_THREAD = 4;

    /** More would leave each too few rows of a batch. */
    private static final int MAX_PARTITIONS = 64;

    private static final int ATTEMPTS = 3;

    private final GroupLayout layout;
    private final MemoryReservation memory;
    private final SpilledGroups spilled;
    private final boolean isAllowed;

    /** Each is made on first use, and belongs to whoever has set its claim. */
    private final @Nullable Groups[] tables;

    private final AtomicIntegerArray claims;
    private volatile boolean isInUse;

    /** Adds some rows of the batch in hand to the states of their groups. */
    @FunctionalInterface
    interface Filler {
        void addTo(Groups table, Selection rows);
    }

    SharedGroups(GroupLayout layout, int threads, MemoryReservation memory, SpilledGroups spilled) {
        this.layout = layout;
        this.memory = memory;
        this.spilled = spilled;
        this.isAllowed = threads > 1
                && layout.states().kept().stream()
                        .noneMatch(spec -> spec.function().dependsOnOrder());
        this.tables = new Groups[Math.min(PARTITIONS_PER_THREAD * threads, MAX_PARTITIONS)];
        this.claims = new AtomicIntegerArray(tables.length);
    }

    boolean isInUse() {
        return isInUse;
    }

    /** Comes into use, for all workers, if this one's table calls for it. */
    void consider(Groups own) {
        if (isAllowed && own.size() >= MIN_GROUPS && own.table().hashesMostRows()) {
            isInUse = true;
        }
    }

    int partitions() {
        return tables.length;
    }

    /** For whoever has the partition to itself. */
    Groups table(int partition) {
        Groups table = tables[partition];
        if (table == null) {
            table = new Groups(layout, memory.child());
            tables[partition] = table;
        }
        return table;
    }

    /** Call when the workers are done. */
    List<Groups> tables() {
        return Stream.of(tables).filter(Objects::nonNull).toList();
    }

    /** Hands a partition over, when the workers are done. */
    Groups take(int partition) {
        Groups table = table(partition);
        tables[partition] = null;
        return table;
    }

    /** One worker's way to add rows. */
    final class Writer {
        private final HashRouter router;
        private final int[] groups;
        private final int[] pending = new int[tables.length];

        /** It writes the group of each row to {@code groups}, for a {@link Filler} to read. */
        Writer(MemoryReservation scratch, int[] groups) {
            this.router = new HashRouter(layout.keyTypes(), tables.length, scratch);
            this.groups = groups;
        }

        void add(Vector[] keys, Selection rows, Groups own, Filler states) {
            router.route(keys, rows);
            int count = tables.length;
            Arrays.setAll(pending, partition -> partition);
            for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
                count = addToFree(count, states);
            }
            for (int i = 0; i < count; i++) {
                own.findOrAdd(keys, router.rowsOf(pending[i]), groups);
                states.addTo(own, router.rowsOf(pending[i]));
            }
        }

        /** Returns how many partitions are still pending. */
        private int addToFree(int count, Filler states) {
            int taken = 0;
            for (int i = 0; i < count; i++) {
                if (!router.rowsOf(pending[i]).isEmpty() && !tryAdd(pending[i], states)) {
                    pending[taken++] = pending[i];
                }
            }
            return taken;
        }

        /** A failure leaves the partition claimed, since its table may be broken. */
        private boolean tryAdd(int partition, Filler states) {
            if (!claims.compareAndSet(partition, 0, 1)) {
                return false;
            }
            Groups table = table(partition);
            table.findOrAdd(router, partition, groups);
            states.addTo(table, router.rowsOf(partition));
            if (table.mustSpill()) {
                spilled.take(table);
            }
            claims.set(partition, 0);
            return true;
        }
    }
}
