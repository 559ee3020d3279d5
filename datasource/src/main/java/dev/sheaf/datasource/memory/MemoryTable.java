package dev.sheaf.datasource.memory;

import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.logical.catalog.ColumnStatistics;
import dev.sheaf.logical.catalog.Table;
import dev.sheaf.physical.scan.ScanExec;
import dev.sheaf.physical.scan.ScanProvider;
import dev.sheaf.physical.scan.ScanRequest;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * An immutable snapshot of a table in memory. {@link #append} gives the next snapshot, and statements that are bound to
 * this one go on seeing its rows.
 *
 * <p>The memory charge moves along with the table: append only to the newest snapshot, one statement at a time, and
 * {@link #release} that one when the table is dropped.
 */
public final class MemoryTable implements Table, ScanProvider {
    private final String name;
    private final List<Field> fields;
    private final MemoryReservation account;
    private final @Nullable Chunk last;
    private final Map<Integer, ColumnStatistics> statistics = new ConcurrentHashMap<>();

    private MemoryTable(String name, List<Field> fields, MemoryReservation account, @Nullable Chunk last) {
        this.name = name;
        this.fields = fields;
        this.account = account;
        this.last = last;
    }

    public static MemoryTable empty(String name, List<Field> fields, MemoryBudget budget) {
        return new MemoryTable(name, List.copyOf(fields), budget.reservation("Table " + name), null);
    }

    /**
     * The snapshot with these rows added. If anything throws, nothing stays charged and this snapshot is still the newest.
     *
     * @param batches gives borrowed batches of the table's types, and then null
     */
    public MemoryTable append(Supplier<@Nullable Batch> batches) {
        List<MemoryReservation> taken = new ArrayList<>();
        List<Chunk> absorbed = new ArrayList<>();
        Chunk newest = last;
        try {
            for (Batch batch = batches.get(); batch != null; batch = batches.get()) {
                if (batch.count() > 0) {
                    taken.add(account.sibling());
                    newest = extend(newest, batch, taken.getLast(), absorbed);
                }
            }
        } catch (RuntimeException | Error failure) {
            taken.forEach(MemoryReservation::close);
            throw failure;
        }
        absorbed.forEach(Chunk::release);
        return new MemoryTable(name, fields, account, newest);
    }

    /**
     * Adds a chunk for {@code batch} that absorbs the small chunks before it, as a binary counter carries. One-row
     * inserts thus end up in large batches, and a row is copied at most eleven times.
     */
    private Chunk extend(@Nullable Chunk newest, Batch batch, MemoryReservation memory, List<Chunk> absorbed) {
        Deque<Batch> parts = new ArrayDeque<>(List.of(batch));
        int rows = batch.count();
        Chunk kept = newest;
        while (kept != null && kept.batch().count() <= Math.min(rows, Batch.CAPACITY - rows)) {
            parts.addFirst(kept.batch());
            rows += kept.batch().count();
            if (kept.rowsSoFar() > rows()) {
                kept.release();
            } else {
                // It stays part of this snapshot if the append fails.
                absorbed.add(kept);
            }
            kept = kept.previous();
        }
        return Chunk.copyOf(parts, fields.stream().map(Field::type).toList(), memory, kept);
    }

    /** Gives the table's memory back to the budget. Scans that are running finish undisturbed. */
    public void release() {
        for (Chunk chunk = last; chunk != null; chunk = chunk.previous()) {
            chunk.release();
        }
    }

    private long rows() {
        return last == null ? 0 : last.rowsSoFar();
    }

    private List<Batch> batches() {
        List<Batch> newestFirst = new ArrayList<>();
        for (Chunk chunk = last; chunk != null; chunk = chunk.previous()) {
            newestFirst.add(chunk.batch());
        }
        return newestFirst.reversed();
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public List<Field> fields() {
        return fields;
    }

    @Override
    public double rowCount() {
        return (double) rows();
    }

    @Override
    public OptionalLong exactRowCount() {
        return OptionalLong.of(rows());
    }

    @Override
    public ColumnStatistics statistics(int field) {
        return statistics.computeIfAbsent(
                field,
                _ -> ColumnSample.estimate(
                        batches(), rows(), field, fields.get(field).type()));
    }

    @Override
    public ScanExec scan(ScanRequest request) {
        return new MemoryScanExec(name, batches(), request);
    }
}
