package dev.sheaf.datasource.memory;

import dev.sheaf.datasource.held.BlockZones;
import dev.sheaf.datasource.held.ChunkWindows;
import dev.sheaf.datasource.held.HeldChunk;
import dev.sheaf.datasource.prune.RowGroupChoice;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.physical.scan.LazyBatch;
import dev.sheaf.physical.scan.Morsels;
import dev.sheaf.physical.scan.ScanContext;
import dev.sheaf.physical.scan.ScanExec;
import dev.sheaf.physical.scan.ScanOutput;
import dev.sheaf.physical.scan.ScanRequest;
import java.io.Reader;
import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** Reads a {@link MemoryTable}. Each row group is a morsel, and is pruned by its zone maps as a Parquet file's is. */
final class MemoryScanExec implements ScanExec {
    private final String table;
    private final RowGroupList groups;
    private final ScanRequest request;

    MemoryScanExec(String table, RowGroupList groups, ScanRequest request) {
        this.table = table;
        this.groups = groups;
        this.request = request;
    }

    @Override
    public ScanRequest request() {
        return request;
    }

    @Override
    public String describe() {
        return table;
    }

    @Override
    public Morsels start(ScanContext context) {
        var choice = new RowGroupChoice(groups, request, context);
        return new Morsels() {
            @Override
            public int count() {
                return choice.order().length;
            }

            @Override
            public Reader open(ScanOutput output, MemoryReservation memory) {
                return new GroupReader(choice, output, memory);
            }
        };
    }

    private final class GroupReader implements Morsels.Reader, RowGroupChoice.Rows, LazyBatch {
        private final RowGroupChoice choice;
        private final ScanOutput output;
        private final MemoryReservation memory;
        private final ChunkWindows windows;
        private @Nullable FixedVector positions;
        private int group;
        private long firstRow;
        private int size;

        GroupReader(RowGroupChoice choice, ScanOutput output, MemoryReservation memory) {
            this.choice = choice;
            this.output = output;
            this.memory = memory;
            windows = new ChunkWindows(groups.width(), memory);
        }

        @Override
        public void read(int morsel) {
            group = choice.order()[morsel];
            choice.visit(group, output, admissions -> {
                var blocks = new BlockZones(rowCount(), this::chunk);
                boolean byBlocks =
                        blocks.tellApart(choice.undecidedFields(admissions)) && choice.areRangesWorthTrying();
                return byBlocks
                        ? choice.emitRanges(blocks, admissions, this, output)
                        : choice.emitWhole(group, admissions, this, output);
            });
        }

        /** Null for the field of positions. */
        private @Nullable HeldChunk chunk(int field) {
            return field < groups.width() ? groups.get(group).chunk(field) : null;
        }

        @Override
        public long rowCount() {
            return groups.get(group).rows();
        }

        @Override
        public boolean emit(long from, long to, BitSet wanted, ScanOutput target) {
            for (firstRow = from; firstRow < to; firstRow += size) {
                size = (int) Math.min(Batch.CAPACITY, to - firstRow);
                if (!target.emit(this)) {
                    return false;
                }
            }
            return true;
        }

        @Override
        public int size() {
            return size;
        }

        @Override
        public Vector decode(int field, Selection rows) {
            HeldChunk chunk = chunk(field);
            if (chunk == null) {
                return positions();
            }
            if (!chunk.tryPin()) {
                throw new SheafException(ErrorKind.CANCELLED, "The table " + table + " is no longer in memory");
            }
            try {
                return windows.read(field, chunk, firstRow, rows);
            } finally {
                chunk.unpin();
            }
        }

        private Vector positions() {
            if (positions == null) {
                positions = new FixedVector(Batch.CAPACITY, memory);
            }
            long first = groups.firstRow(group) + firstRow;
            Arrays.setAll(positions.values(), row -> first + row);
            return positions;
        }
    }
}
