package dev.sheaf.datasource;

import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.logical.catalog.Table;
import dev.sheaf.physical.dynamic.DynamicFilter;
import dev.sheaf.physical.dynamic.SharedBound;
import dev.sheaf.physical.metrics.Metrics;
import dev.sheaf.physical.scan.Admission;
import dev.sheaf.physical.scan.LazyBatch;
import dev.sheaf.physical.scan.Morsels;
import dev.sheaf.physical.scan.ScanContext;
import dev.sheaf.physical.scan.ScanOutput;
import dev.sheaf.physical.scan.ScanProvider;
import dev.sheaf.physical.scan.ScanReader;
import dev.sheaf.physical.scan.ScanRequest;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** Scans a table's first column on one thread, with no engine around it. */
public final class FirstColumn implements ScanOutput, ScanContext {
    private final DataType type;
    private final int limit;
    private final List<Scalar> values = new ArrayList<>();
    private int batches;

    private FirstColumn(DataType type, int limit) {
        this.type = type;
        this.limit = limit;
    }

    /** Stops after {@code limit} rows. */
    public static FirstColumn of(Table table, int limit) {
        var output = new FirstColumn(table.fields().getFirst().type(), limit);
        var reader = new ScanReader(List.of(new BoundExpr.Input(0, "first", output.type)), List.of(), List.of());
        try (Morsels morsels = ((ScanProvider) table)
                        .scan(new ScanRequest(List.of(reader), true))
                        .start(output);
                Morsels.Reader worker = morsels.open(output, MemoryReservation.unbudgeted())) {
            for (int morsel = 0; morsel < morsels.count() && output.isAttached(0); morsel++) {
                worker.read(morsel);
            }
        }
        return output;
    }

    public List<Long> numbers() {
        return values.stream().map(Scalar::low).toList();
    }

    public List<String> texts() {
        return values.stream().map(Scalar::toString).toList();
    }

    public int batches() {
        return batches;
    }

    @Override
    public boolean isAttached(int reader) {
        return values.size() < limit;
    }

    @Override
    public BitSet admit(List<Admission> admissions) {
        return BitSet.valueOf(new long[] {1});
    }

    @Override
    public boolean emit(LazyBatch batch) {
        batches++;
        Vector column = batch.decode(0, Selection.first(batch.size()));
        for (int row = 0; row < batch.size() && isAttached(0); row++) {
            values.add(column.get(row, type));
        }
        return isAttached(0);
    }

    @Override
    public Metrics metrics() {
        return new Metrics();
    }

    @Override
    public SharedBound bound(DynamicFilter filter) {
        return new SharedBound();
    }
}
