package dev.sheaf.datasource.memory;

import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.logical.catalog.ColumnStatistics;
import dev.sheaf.logical.catalog.Table;
import dev.sheaf.physical.scan.ScanExec;
import dev.sheaf.physical.scan.ScanProvider;
import dev.sheaf.physical.scan.ScanRequest;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One version of a table in memory. Immutable: a change gives a further version, which shares the rows that it leaves
 * alone, and a change that fails leaves nothing charged. Rows keep their order, and a row's <em>position</em> is the
 * number of rows before it.
 *
 * <p>Whoever makes a version holds it, and must {@link #release} it. Rows stay charged while some version that has them
 * is held. A query needs no hold to read one.
 */
public final class MemoryTable implements Table, ScanProvider {
    private final String name;
    private final List<Field> fields;
    private final MemoryReservation account;
    private final List<Chunk> chunks;
    private final long rows;
    private final AtomicInteger holders = new AtomicInteger(1);
    private final Map<Integer, ColumnStatistics> statistics = new ConcurrentHashMap<>();

    private MemoryTable(String name, List<Field> fields, MemoryReservation account, List<Chunk> chunks) {
        this.name = name;
        this.fields = fields;
        this.account = account;
        this.chunks = chunks;
        this.rows = chunks.stream().mapToLong(Chunk::size).sum();
    }

    /** It holds no memory, so it need not be released. */
    public static MemoryTable empty(String name, List<Field> fields, MemoryBudget budget) {
        return new MemoryTable(name, List.copyOf(fields), budget.reservation("Table " + name), List.of());
    }

    /** The same columns without rows. It need not be released. */
    public MemoryTable emptied() {
        return new MemoryTable(name, fields, account, List.of());
    }

    /** With the rows of {@code batches}, which gives borrowed batches that start with the table's columns, and then null. */
    public MemoryTable append(Supplier<@Nullable Batch> batches) {
        return appendFrom(table -> {
            for (Batch batch = batches.get(); batch != null; batch = batches.get()) {
                table.accept(batch);
            }
        });
    }

    /** As {@link #append(Supplier)}, for a {@code source} that pushes its batches. */
    public MemoryTable appendFrom(Consumer<Consumer<Batch>> source) {
        try (TableBuilder next = builder()) {
            chunks.forEach(next::share);
            source.accept(batch -> next.copy(List.of(batch)));
            return finish(next);
        }
    }

    public MemoryTable append(MemoryTable more) {
        try (TableBuilder next = builder()) {
            chunks.forEach(next::share);
            for (Chunk chunk : more.chunks) {
                if (chunk.size() > Batch.CAPACITY / 2) {
                    next.share(chunk);
                } else {
                    next.copy(List.of(chunk.batch()));
                }
            }
            return finish(next);
        }
    }

    /** Without the rows at these positions. */
    public MemoryTable without(BitSet positions) {
        return change(positions, null);
    }

    /** With the rows of {@code replacements}, in their order, in place of those at these positions. */
    public MemoryTable replacing(BitSet positions, MemoryTable replacements) {
        return change(positions, new ArrayDeque<>(replacements.chunks));
    }

    private MemoryTable change(BitSet positions, @Nullable Deque<Chunk> replacements) {
        try (TableBuilder next = builder()) {
            int first = 0;
            int replaced = 0;
            for (Chunk chunk : chunks) {
                Checkpoint.tick();
                BitSet changed = positions.get(first, Math.addExact(first, chunk.size()));
                first += chunk.size();
                if (changed.isEmpty()) {
                    next.share(chunk);
                    continue;
                }
                var parts = new ArrayList<Batch>();
                for (int row = 0, end; row < chunk.size(); row = end) {
                    if (!changed.get(row)) {
                        int stop = changed.nextSetBit(row);
                        end = stop < 0 ? chunk.size() : stop;
                        parts.add(chunk.slice(row, end));
                    } else if (replacements == null) {
                        end = changed.nextClearBit(row);
                    } else {
                        Chunk source = replacements.getFirst();
                        end = Math.min(changed.nextClearBit(row), row + source.size() - replaced);
                        parts.add(source.slice(replaced, replaced + end - row));
                        replaced += end - row;
                        if (replaced == source.size()) {
                            replacements.removeFirst();
                            replaced = 0;
                        }
                    }
                }
                next.copy(parts);
            }
            return finish(next);
        }
    }

    private TableBuilder builder() {
        return new TableBuilder(fields.stream().map(Field::type).toList(), account);
    }

    private MemoryTable finish(TableBuilder next) {
        return new MemoryTable(name, fields, account, next.finish());
    }

    /** Adds a holder to a version that has one. */
    public MemoryTable retain() {
        holders.incrementAndGet();
        return this;
    }

    public void release() {
        if (holders.decrementAndGet() == 0) {
            chunks.forEach(Chunk::release);
        }
    }

    private List<Batch> batches() {
        return chunks.stream().map(Chunk::batch).toList();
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
        return (double) rows;
    }

    @Override
    public OptionalLong exactRowCount() {
        return OptionalLong.of(rows);
    }

    @Override
    public ColumnStatistics statistics(int field) {
        return statistics.computeIfAbsent(
                field,
                _ -> ColumnSample.estimate(
                        batches(), rows, field, fields.get(field).type()));
    }

    @Override
    public ScanExec scan(ScanRequest request) {
        return new MemoryScanExec(name, batches(), request);
    }

    @Override
    public Optional<Table> withPositions() {
        return Optional.of(new Positioned(this));
    }

    /** A scan gives a row's position for the field after its last. */
    private record Positioned(MemoryTable table) implements Table, ScanProvider {
        @Override
        public String name() {
            return table.name;
        }

        @Override
        public List<Field> fields() {
            return Stream.concat(table.fields.stream(), Stream.of(new Field("position", DataType.BIGINT)))
                    .toList();
        }

        @Override
        public double rowCount() {
            return table.rowCount();
        }

        @Override
        public ColumnStatistics statistics(int field) {
            return field < table.fields.size() ? table.statistics(field) : ColumnStatistics.UNKNOWN;
        }

        @Override
        public ScanExec scan(ScanRequest request) {
            return table.scan(request);
        }
    }
}
