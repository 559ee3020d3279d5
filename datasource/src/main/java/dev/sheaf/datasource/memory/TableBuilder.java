package dev.sheaf.datasource.memory;

import dev.sheaf.datasource.held.ChunkEncoder;
import dev.sheaf.datasource.held.ChunkWindows;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.ConstantVector;
import dev.sheaf.exec.vector.Selection;
import java.util.ArrayList;
import java.util.List;

/** Gathers the row groups of a table's next version. Closing it unfinished lets go of them all. */
final class TableBuilder implements AutoCloseable {
    private final TableSpace space;
    private final int width;
    private final int maxRows;
    private final List<MemoryRowGroup> groups = new ArrayList<>();

    // The rows that are not yet a group.
    private final MemoryReservation staging;
    private final List<ChunkEncoder> encoders = new ArrayList<>();
    private int pendingRows;

    TableBuilder(TableSpace space) {
        this.space = space;
        width = space.types().size();
        maxRows = space.maxGroupRows();
        staging = space.account().sibling();
    }

    void share(MemoryRowGroup group) {
        flush();
        groups.add(group.retain());
    }

    /** Adds a group of a table with other columns. */
    void reshape(MemoryRowGroup group, List<ColumnSource> sources) {
        groups.add(MemoryRowGroup.of(width, group.rows(), field -> switch (sources.get(field)) {
            case ColumnSource.Kept(int kept) -> group.share(kept);
            case ColumnSource.Constant(Scalar value) -> repeat(value, group.rows());
        }));
    }

    private TableChunk repeat(Scalar value, int rows) {
        try (MemoryReservation scratch = space.account().sibling()) {
            var encoder = new ChunkEncoder(value.type(), rows, scratch);
            var values = new ConstantVector(value);
            for (int done = 0; done < rows; done += Batch.CAPACITY) {
                Checkpoint.tick();
                encoder.append(values, Selection.first(Math.min(rows - done, Batch.CAPACITY)));
            }
            return new TableChunk(encoder.finish(), space);
        }
    }

    /** Adds the rows of a batch that starts with the table's columns. */
    void copy(Batch batch) {
        for (int from = 0, count; from < batch.count(); from += count) {
            count = Math.min(batch.count() - from, maxRows - pendingRows);
            Selection rows =
                    count == batch.count() ? batch.rows() : new Selection().setSlice(batch.rows(), from, count);
            for (int field = 0; field < width; field++) {
                if (field == encoders.size()) {
                    encoders.add(new ChunkEncoder(space.types().get(field), maxRows, staging));
                }
                encoders.get(field).append(batch.column(field), rows);
            }
            pendingRows += count;
            if (pendingRows == maxRows
                    || encoders.stream().mapToLong(ChunkEncoder::textBytes).sum() >= space.maxGroupText()) {
                flush();
            }
        }
    }

    private void flush() {
        int rows = pendingRows;
        if (rows > 0) {
            pendingRows = 0;
            MemoryRowGroup group = MemoryRowGroup.of(
                    width, rows, field -> new TableChunk(encoders.get(field).finish(), space));
            encoders.clear();
            staging.close();
            add(group);
        }
    }

    /**
     * Takes over a group, which absorbs the small groups before it as a binary counter carries. One-row inserts thus end
     * up in large groups, and a row is copied at most fifteen times. Long strings stay in small groups.
     */
    void add(MemoryRowGroup group) {
        groups.add(group);
        int rows = group.rows();
        long room = space.maxGroupText() - group.textBytes();
        int first = groups.size() - 1;
        while (first > 0 && groups.get(first - 1).rows() <= Math.min(rows, maxRows - rows)) {
            room -= groups.get(first - 1).textBytes();
            if (room < 0) {
                break;
            }
            rows += groups.get(--first).rows();
        }
        if (first < groups.size() - 1) {
            MemoryRowGroup merged = merge(new RowGroupList(groups.subList(first, groups.size()), width), rows);
            releaseFrom(first);
            groups.add(merged);
        }
    }

    private MemoryRowGroup merge(RowGroupList parts, int rows) {
        return MemoryRowGroup.of(width, rows, field -> {
            try (MemoryReservation scratch = space.account().sibling()) {
                var encoder = new ChunkEncoder(space.types().get(field), rows, scratch);
                parts.read(field, 0, rows, new ChunkWindows(field + 1, scratch), encoder::append);
                return new TableChunk(encoder.finish(), space);
            }
        });
    }

    RowGroupList finish() {
        flush();
        var finished = new RowGroupList(List.copyOf(groups), width);
        groups.clear();
        return finished;
    }

    private void releaseFrom(int first) {
        while (groups.size() > first) {
            groups.removeLast().release();
        }
    }

    @Override
    public void close() {
        staging.close();
        releaseFrom(0);
    }
}
