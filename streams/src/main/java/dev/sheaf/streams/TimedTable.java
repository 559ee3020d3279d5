package dev.sheaf.streams;

import dev.sheaf.datasource.memory.ColumnSample;
import dev.sheaf.datasource.prune.Bounds;
import dev.sheaf.datasource.prune.Range;
import dev.sheaf.datasource.prune.ZoneFilter;
import dev.sheaf.datasource.prune.Zones;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.logical.catalog.ColumnStatistics;
import dev.sheaf.logical.catalog.Table;
import dev.sheaf.physical.scan.Admission;
import dev.sheaf.physical.scan.ScanExec;
import dev.sheaf.physical.scan.ScanProvider;
import dev.sheaf.physical.scan.ScanReader;
import dev.sheaf.physical.scan.ScanRequest;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;

/** An immutable table of batches in memory, which scans skip by their times. */
final class TimedTable implements Table, ScanProvider {
    /** The cost model wants parts of equal size, so rows are dealt into at most this many. */
    private static final int MAX_PARTS = 256;

    private final Layout layout;
    private final List<TimedBatch> batches;
    private final TimeSpan dropped;
    private final long rows;
    private final Map<Integer, ColumnStatistics> statistics = new ConcurrentHashMap<>();

    TimedTable(Layout layout, List<TimedBatch> batches) {
        this(layout, batches, TimeSpan.EMPTY);
    }

    /** A scan fails unless its filters exclude the times of the rows that were {@code dropped}. */
    TimedTable(Layout layout, List<TimedBatch> batches, TimeSpan dropped) {
        this.layout = layout;
        this.batches = List.copyOf(batches);
        this.dropped = dropped;
        this.rows = batches.stream().mapToLong(TimedBatch::count).sum();
    }

    boolean hasJust(Layout columns, List<TimedBatch> all, TimeSpan gap) {
        return layout.equals(columns) && batches.equals(all) && dropped.equals(gap);
    }

    @Override
    public String name() {
        return layout.name();
    }

    @Override
    public List<Field> fields() {
        return layout.fields();
    }

    @Override
    public double rowCount() {
        return (double) rows;
    }

    @Override
    public OptionalLong exactRowCount() {
        return dropped.isEmpty() ? OptionalLong.of(rows) : OptionalLong.empty();
    }

    /** Sampling a column of sketches would copy megabytes and tell the planner nothing. */
    @Override
    public ColumnStatistics statistics(int field) {
        DataType type = fields().get(field).type();
        return type.equals(DataType.BLOB)
                ? ColumnStatistics.UNKNOWN
                : statistics.computeIfAbsent(
                        field,
                        _ -> ColumnSample.estimate(
                                batches.stream().map(TimedBatch::batch).toList(), rows, field, type));
    }

    @Override
    public Parts partsLeftByPruning(List<BoundExpr> filters) {
        int parts = (int) Math.min(rows, MAX_PARTS);
        Admission[] admissions = ZoneFilter.judge(filters, Admission.READ, zones());
        var left = new BitSet();
        long before = 0;
        for (int i = 0; i < admissions.length; i++) {
            long after = before + batches.get(i).count();
            if (admissions[i] instanceof Admission.Read) {
                left.set((int) (before * parts / rows), (int) Math.ceilDiv(after * parts, rows));
            }
            before = after;
        }
        return new Parts(parts, left);
    }

    @Override
    public ScanExec scan(ScanRequest request) {
        if (!dropped.isEmpty()) {
            var gap = new TimeZones(layout, List.of(dropped));
            for (ScanReader reader : request.readers()) {
                if (ZoneFilter.judge(reader.filters(), Admission.READ, gap)[0] instanceof Admission.Read) {
                    throw droppedRows("The query", layout, dropped);
                }
            }
        }
        return new StreamScanExec(name(), batches, zones(), request);
    }

    static SheafException droppedRows(String reader, Layout layout, TimeSpan dropped) {
        return new SheafException(
                ErrorKind.INVALID,
                reader + " needs rows that stream " + layout.name() + " has dropped, because retain_raw_data was off: "
                        + "it has all rows only where " + layout.names().get(layout.timeField()) + " > "
                        + layout.time(dropped.latest()));
    }

    private Zones zones() {
        return new TimeZones(layout, batches.stream().map(TimedBatch::span).toList());
    }

    private record TimeZones(Layout layout, List<TimeSpan> spans) implements Zones {
        @Override
        public int count() {
            return spans.size();
        }

        @Override
        public Bounds[] bounds(int field) {
            return spans.stream()
                    .map(span -> field == layout.timeField() ? boundsOf(span) : Bounds.UNKNOWN)
                    .toArray(Bounds[]::new);
        }

        private Bounds boundsOf(TimeSpan span) {
            return new Bounds(false, List.of(new Range(layout.time(span.earliest()), layout.time(span.latest()))));
        }
    }
}
