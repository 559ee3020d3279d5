package dev.sheaf.datasource.listed;

import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.stop.Checkpoint;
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
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;

/** Reads some fields of a table a row at a time, on the caller's thread, for a log that keeps its own data in Parquet. */
public final class RowByRow implements ScanOutput, ScanContext {
    private final List<BoundExpr.Input> fields;
    private final BitSet wanted = new BitSet();
    private final Consumer<List<Scalar>> consumer;

    private RowByRow(List<BoundExpr.Input> fields, Consumer<List<Scalar>> consumer) {
        this.fields = fields;
        this.consumer = consumer;
        fields.forEach(field -> wanted.set(field.index()));
    }

    /** Gives {@code consumer} the values of {@code fields} in each row, in the table's order. */
    public static void forEach(Table table, List<Integer> fields, Consumer<List<Scalar>> consumer) {
        List<BoundExpr.Input> inputs = fields.stream()
                .map(number -> new BoundExpr.Input(
                        number,
                        table.fields().get(number).name(),
                        table.fields().get(number).type()))
                .toList();
        var rows = new RowByRow(inputs, consumer);
        var request = new ScanRequest(List.of(new ScanReader(List.copyOf(inputs), List.of(), List.of())), false);
        try (Morsels morsels = ((ScanProvider) table).scan(request).start(rows);
                Morsels.Reader reader = morsels.open(rows, MemoryReservation.unbudgeted())) {
            for (int morsel = 0; morsel < morsels.count(); morsel++) {
                reader.read(morsel);
            }
        }
    }

    @Override
    public boolean isAttached(int reader) {
        return true;
    }

    @Override
    public BitSet admit(List<Admission> admissions) {
        return wanted;
    }

    @Override
    public boolean emit(LazyBatch batch) {
        Checkpoint.pass();
        Selection rows = batch.rows();
        List<Vector> columns =
                fields.stream().map(field -> batch.decode(field.index(), rows)).toList();
        for (int i = 0; i < rows.count(); i++) {
            var values = new Scalar[fields.size()];
            for (int field = 0; field < values.length; field++) {
                values[field] =
                        columns.get(field).get(rows.rows()[i], fields.get(field).type());
            }
            consumer.accept(Arrays.asList(values));
        }
        return true;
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
