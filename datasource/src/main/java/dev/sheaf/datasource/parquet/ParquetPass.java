package dev.sheaf.datasource.parquet;

import dev.sheaf.datasource.cache.CachedScan;
import dev.sheaf.datasource.cache.ChunkKey;
import dev.sheaf.datasource.format.FileMorsels;
import dev.sheaf.datasource.format.RemoteScan;
import dev.sheaf.datasource.parquet.meta.FileColumn;
import dev.sheaf.datasource.parquet.meta.LeafColumn;
import dev.sheaf.datasource.parquet.meta.NestedColumn;
import dev.sheaf.datasource.parquet.prune.RowGroups;
import dev.sheaf.datasource.parquet.prune.TableRowGroup;
import dev.sheaf.datasource.prune.Payoff;
import dev.sheaf.datasource.prune.RowGroupChoice;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.physical.scan.Admission;
import dev.sheaf.physical.scan.ScanContext;
import dev.sheaf.physical.scan.ScanOutput;
import dev.sheaf.physical.scan.ScanRequest;
import dev.sheaf.storage.ReadAhead;
import dev.sheaf.storage.StoredFile;
import java.io.Reader;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What the workers of one pass share, with what it has learned about the ways of pruning that cost a read. */
final class ParquetPass implements FileMorsels {
    /** The size of a pass is estimated from at most this many of its row groups. */
    private static final int SAMPLED_ROW_GROUPS = 8;

    /** Fetching this much in vain costs less than one round trip that a worker waits for. */
    private static final long TRIFLING_BYTES = 2 << 20;

    /** The row groups that are planned before a join's filter is known, and so cannot be pruned by its keys. */
    private static final int EARLY_ROW_GROUPS = 8;

    /** What a pass over remote files has besides. */
    record Remote(RangePlanner planner, ReadAhead ahead) {}

    final ParquetTable table;
    final RowGroups groups;
    final ScanRequest request;
    final RowGroupChoice choice;
    final CachedScan cache;
    final LongAdder bytesRead;
    final Payoff bloomFilters = new Payoff();
    final Payoff dictionaries = new Payoff();
    final @Nullable Remote remote;

    private final RemoteScan remoteScan;
    private final long decodedBytes;

    ParquetPass(ParquetTable table, ScanRequest request, ScanContext context) {
        this.table = table;
        this.request = request;
        groups = table.rowGroups();
        bytesRead = context.metrics().counter("bytes_read");
        choice = new RowGroupChoice(groups, request, context);
        BitSet fields = request.fields();
        decodedBytes = decodedBytes(fields);
        var extent = new CachedScan.Extent(
                table,
                fields,
                Arrays.stream(choice.order()).boxed().toList(),
                choice.isOrderFree(),
                decodedBytes,
                request.readers().size());
        cache = new CachedScan(table.columnCache(), extent, context.metrics());
        remoteScan = new RemoteScan(request, context);
        StoredFile remoteFile = table.remoteFile();
        if (remoteFile == null) {
            remote = null;
        } else {
            context.metrics().counter("requests");
            var planner = new RangePlanner(this);
            remote = new Remote(planner, remoteScan.readAhead(remoteFile, planner, count()));
        }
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
    public void restrictTo(Function<StoredFile, BitSet> readers) {
        remoteScan.restrictTo(readers);
    }

    @Override
    public void prefetch() {
        boolean isFiltered = request.readers().stream()
                .anyMatch(reader -> !reader.dynamicFilters().isEmpty());
        if (remote != null && (decodedBytes <= TRIFLING_BYTES || !choice.mayJoinsChoose())) {
            remote.ahead().start(isFiltered ? EARLY_ROW_GROUPS : ReadAhead.ALL_PARTS);
        }
    }

    /** What each reader now wants of a morsel, going by statistics. */
    List<Admission> admissions(int morsel) {
        return choice.peek(cache.part(morsel), remoteScan.readersOf(file(morsel)));
    }

    /** The fields that the admitted readers read. */
    BitSet fields(List<Admission> admissions) {
        var fields = new BitSet();
        for (int reader = 0; reader < admissions.size(); reader++) {
            if (admissions.get(reader) instanceof Admission.Read) {
                fields.or(request.readers().get(reader).fields());
            }
        }
        return fields;
    }

    /** Null unless the file stores the field. */
    @Nullable
    ChunkKey key(TableRowGroup group, int field) {
        FileColumn column = group.file().stored(field);
        return column instanceof LeafColumn || column instanceof NestedColumn
                ? new ChunkKey(
                        group.file().footer().file(),
                        group.index(),
                        column,
                        table.fields().get(field).type())
                : null;
    }

    /** Whether a field's values can be had without reading the file. */
    boolean isAtHand(TableRowGroup group, int field) {
        ChunkKey key = key(group, field);
        return key == null || cache.holds(key);
    }

    /** See {@link CachedScan#isOverdue}. */
    boolean isOverdue(TableRowGroup group, int field) {
        ChunkKey key = key(group, field);
        return key != null && cache.isOverdue(key, group.rowCount());
    }

    @Override
    public Reader open(ScanOutput output, MemoryReservation memory) {
        return new RowGroupVisitor(this, output, memory);
    }

    @Override
    public void close() {
        if (remote != null) {
            remote.ahead().close();
        }
        cache.close();
    }
}
