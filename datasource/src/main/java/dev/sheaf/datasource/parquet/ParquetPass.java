package dev.sheaf.datasource.parquet;

import dev.sheaf.datasource.cache.CachedScan;
import dev.sheaf.datasource.format.FileMorsels;
import dev.sheaf.datasource.parquet.prune.RowGroups;
import dev.sheaf.datasource.parquet.prune.TableRowGroup;
import dev.sheaf.datasource.prune.Payoff;
import dev.sheaf.datasource.prune.RowGroupChoice;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.physical.scan.ScanContext;
import dev.sheaf.physical.scan.ScanOutput;
import dev.sheaf.physical.scan.ScanRequest;
import dev.sheaf.storage.StoredFile;
import java.io.Reader;
import java.util.Arrays;
import java.util.BitSet;
import java.util.concurrent.atomic.LongAdder;

/** What the workers of one pass share, with what it has learned about the ways of pruning that cost a read. */
final class ParquetPass implements FileMorsels {
    /** The size of a pass is estimated from at most this many of its row groups. */
    private static final int SAMPLED_ROW_GROUPS = 8;

    final ParquetTable table;
    final RowGroups groups;
    final ScanRequest request;
    final RowGroupChoice choice;
    final CachedScan cache;
    final LongAdder bytesRead;
    final Payoff bloomFilters = new Payoff();
    final Payoff dictionaries = new Payoff();

    ParquetPass(ParquetTable table, ScanRequest request, ScanContext context) {
        this.table = table;
        this.request = request;
        groups = table.rowGroups();
        bytesRead = context.metrics().counter("bytes_read");
        choice = new RowGroupChoice(groups, request, context);
        BitSet fields = request.fields();
        var extent = new CachedScan.Extent(
                table,
                fields,
                Arrays.stream(choice.order()).boxed().toList(),
                choice.isOrderFree(),
                decodedBytes(fields),
                request.readers().size());
        cache = new CachedScan(table.columnCache(), extent, context.metrics());
    }

    private long decodedBytes(BitSet fields) {
        int[] order = choice.order();
        int stride = Math.max(Math.ceilDiv(order.length, SAMPLED_ROW_GROUPS), 1);
        double bytes = 0;
        double sampledRows = 1;
        double rows = 1;
        for (int i = 0; i < order.length; i++) {
            TableRowGroup group = groups.get(order[i]);
            rows += (double) group.rowCount();
            if (i % stride == 0) {
                sampledRows += (double) group.rowCount();
                bytes += fields.stream().mapToDouble(group::decodedBytes).sum();
            }
        }
        return (long) (bytes * rows / sampledRows);
    }

    @Override
    public int count() {
        return choice.order().length;
    }

    @Override
    public StoredFile file(int morsel) {
        return groups.get(cache.part(morsel)).file().footer().file();
    }

    @Override
    public Reader open(ScanOutput output, MemoryReservation memory) {
        return new RowGroupVisitor(this, output, memory);
    }

    @Override
    public void close() {
        cache.close();
    }
}
