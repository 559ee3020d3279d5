package dev.sheaf.datasource.memory;

import dev.sheaf.datasource.prune.PrunedScans;
import dev.sheaf.datasource.prune.Zones;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.logical.catalog.ColumnStatistics;
import dev.sheaf.logical.catalog.ExactSummary;
import dev.sheaf.logical.catalog.Table;
import dev.sheaf.physical.scan.ScanExec;
import dev.sheaf.physical.scan.ScanRequest;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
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
 * is held. A query needs no hold to read one: it is enough that a {@link Reclaimer.Guard} covered the snapshot in which
 * it found the table.
 */
public final class MemoryTable implements Table, PrunedScans {
    private final String name;
    private final List<Field> fields;
    private final TableSpace space;
    private final RowGroupList groups;
    private final AtomicInteger holders = new AtomicInteger(1);
    private final TableEstimates estimates;

    private MemoryTable(
            String name, List<Field> fields, TableSpace space, RowGroupList groups, TableEstimates estimates) {
        this.name = name;
        this.fields = fields;
        this.space = space;
        this.groups = groups;
        this.estimates = estimates;
    }

    /** It holds no memory, so it need not be released. */
    public static MemoryTable empty(String name, List<Field> fields, MemoryBudget budget) {
        List<DataType> types = fields.stream().map(Field::type).toList();
        var space = new TableSpace(types, budget.reservation("Table " + name), budget.reclaimer());
        return new MemoryTable(
                name, List.copyOf(fields), space, new RowGroupList(List.of(), fields.size()), new TableEstimates(0));
    }

    /** The same columns without rows. It need not be released. */
    public MemoryTable emptied() {
        return new MemoryTable(name, fields, space, new RowGroupList(List.of(), fields.size()), new TableEstimates(0));
    }

    /** A table of other columns without rows, whose memory comes from the same place. It need not be released. */
    public MemoryTable emptied(List<Field> nextFields) {
        return new MemoryTable(
                name,
                List.copyOf(nextFields),
                space.holding(nextFields),
                new RowGroupList(List.of(), nextFields.size()),
                new TableEstimates(0));
    }

    /** The same rows under other names, with a source for each field. It copies none of the columns that it keeps. */
    public MemoryTable reshaped(String nextName, List<Field> nextFields, List<ColumnSource> sources) {
        TableSpace nextSpace = space.holding(nextFields);
        try (var next = new TableBuilder(nextSpace)) {
            groups.all().forEach(group -> next.reshape(group, sources));
            RowGroupList built = next.finish();
            return new MemoryTable(
                    nextName, List.copyOf(nextFields), nextSpace, built, new TableEstimates(built.rows()));
        }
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
        try (Appender next = appender()) {
            source.accept(next::add);
            return next.finish();
        }
    }

    public Appender appender() {
        return new Appender();
    }

    /** Gathers a version that has further rows. Closing it unfinished lets go of them. */
    public final class Appender implements AutoCloseable {
        private final TableBuilder next = new TableBuilder(space);

        private Appender() {
            groups.all().forEach(next::share);
        }

        /** The batch is borrowed, and starts with the table's columns. */
        public void add(Batch batch) {
            next.copy(batch);
        }

        public MemoryTable finish() {
            return version(next.finish(), 0);
        }

        @Override
        public void close() {
            next.close();
        }
    }

    /** Only small row groups are copied. */
    public MemoryTable append(MemoryTable more) {
        return build(0, next -> {
            groups.all().forEach(next::share);
            more.groups.all().forEach(group -> next.add(group.retain()));
        });
    }

    /** Without the rows at these positions. */
    public MemoryTable without(BitSet positions) {
        return change(positions, null);
    }

    /** With the rows of {@code replacements}, in their order, in place of those at these positions. */
    public MemoryTable replacing(BitSet positions, MemoryTable replacements) {
        return change(positions, replacements.groups);
    }

    private MemoryTable change(BitSet positions, @Nullable RowGroupList replacements) {
        return build(replacements == null ? 0 : positions.cardinality(), next -> {
            long replaced = 0;
            for (int i = 0; i < groups.count(); i++) {
                BitSet changed = positions.get((int) groups.firstRow(i), Math.toIntExact(groups.firstRow(i + 1)));
                if (changed.isEmpty()) {
                    next.share(groups.get(i));
                } else {
                    new RowGroupEdit(space, groups.get(i), changed, replacements, replaced).addTo(next);
                    replaced += changed.cardinality();
                }
            }
        });
    }

    private MemoryTable build(long replacedRows, Consumer<TableBuilder> contents) {
        try (var next = new TableBuilder(space)) {
            contents.accept(next);
            return version(next.finish(), replacedRows);
        }
    }

    private MemoryTable version(RowGroupList built, long replacedRows) {
        long changedRows = replacedRows + Math.abs(built.rows() - groups.rows());
        return new MemoryTable(name, fields, space, built, estimates.after(changedRows, built.rows()));
    }

    /** Adds a holder to a version that has one. */
    public MemoryTable retain() {
        holders.incrementAndGet();
        return this;
    }

    public void release() {
        if (holders.decrementAndGet() == 0) {
            groups.all().forEach(MemoryRowGroup::release);
        }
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
        return (double) groups.rows();
    }

    @Override
    public OptionalLong exactRowCount() {
        return OptionalLong.of(groups.rows());
    }

    @Override
    public ColumnStatistics statistics(int field) {
        return estimates.of(field, groups);
    }

    @Override
    public ExactSummary exactSummary(int field) {
        return groups.summary(field, fields.get(field).type());
    }

    @Override
    public Zones zones() {
        return groups;
    }

    @Override
    public ScanExec scan(ScanRequest request) {
        return new MemoryScanExec(name, groups, request);
    }

    @Override
    public Optional<Table> withRowIds() {
        return Optional.of(new Positioned(this));
    }

    /** A scan gives a row's position for the field after its last. */
    private record Positioned(MemoryTable table) implements Table, PrunedScans {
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
        public Zones zones() {
            return table.groups;
        }

        @Override
        public ScanExec scan(ScanRequest request) {
            return table.scan(request);
        }
    }
}
