package dev.sheaf.datasource;

import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.Field;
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
import java.util.stream.IntStream;

/** Scans a table on one thread, with no engine around it. */
public final class ScannedRows implements ScanOutput, ScanContext {
    private final List<Field> fields;
    private final int limit;
    private final List<List<Scalar>> rows = new ArrayList<>();
    private int batches;

    private ScannedRows(List<Field> fields, int limit) {
        this.fields = fields;
        this.limit = limit;
    }

    /** Stops after {@code limit} rows. */
    public static ScannedRows of(Table table, int limit) {
        var output = new ScannedRows(table.fields(), limit);
        List<BoundExpr> columns = IntStream.range(0, output.fields.size())
                .<BoundExpr>mapToObj(i -> new BoundExpr.Input(
                        i, output.fields.get(i).name(), output.fields.get(i).type()))
                .toList();
        var reader = new ScanReader(columns, List.of(), List.of());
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

    public List<List<Scalar>> rows() {
        return rows;
    }

    /** Of the first column, as are the {@link #texts}. */
    public List<Long> numbers() {
        return rows.stream().map(row -> row.getFirst().low()).toList();
    }

    public List<String> texts() {
        return rows.stream().map(row -> row.getFirst().toString()).toList();
    }

    public int batches() {
        return batches;
    }

    @Override
    public boolean isAttached(int reader) {
        return rows.size() < limit;
    }

    @Override
    public BitSet admit(List<Admission> admissions) {
        var all = new BitSet();
        all.set(0, fields.size());
        return all;
    }

    @Override
    public boolean emit(LazyBatch batch) {
        batches++;
        Selection live = batch.rows();
        List<Vector> columns = IntStream.range(0, fields.size())
                .mapToObj(field -> batch.decode(field, live))
                .toList();
        for (int i = 0; i < live.count() && isAttached(0); i++) {
            int row = live.rows()[i];
            var values = new ArrayList<Scalar>();
            for (int field = 0; field < fields.size(); field++) {
                values.add(columns.get(field).get(row, fields.get(field).type()));
            }
            rows.add(values);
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
