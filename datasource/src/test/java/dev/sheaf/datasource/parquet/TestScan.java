package dev.sheaf.datasource.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.datasource.cache.ColumnCache;
import dev.sheaf.datasource.format.FileSet;
import dev.sheaf.datasource.format.ReadOptions;
import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.physical.dynamic.DynamicFilter;
import dev.sheaf.physical.dynamic.SharedBound;
import dev.sheaf.physical.metrics.Metrics;
import dev.sheaf.physical.scan.Admission;
import dev.sheaf.physical.scan.LazyBatch;
import dev.sheaf.physical.scan.Morsels;
import dev.sheaf.physical.scan.ScanContext;
import dev.sheaf.physical.scan.ScanOutput;
import dev.sheaf.physical.scan.ScanReader;
import dev.sheaf.physical.scan.ScanRequest;
import dev.sheaf.storage.LocalStorage;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongPredicate;
import java.util.stream.IntStream;

/** Runs a scan on one thread, standing where the engine would, and checks that it gives all its memory back. */
final class TestScan implements ScanOutput, ScanContext {
    private final ParquetTable table;
    private final int[] fields;
    private final Metrics metrics = new Metrics();
    private final List<List<Object>> columns = new ArrayList<>();
    private long nextRow;

    LongPredicate wanted = _ -> true;
    Consumer<Vector> inspect = _ -> {};
    long memoryLimit = 256 << 20;

    TestScan(ParquetTable table, int... fields) {
        this.table = table;
        this.fields = fields;
    }

    static ParquetFormat uncachedFormat() {
        var budget = new MemoryBudget(1 << 30);
        return new ParquetFormat(new LocalStorage(), budget, new ColumnCache(budget));
    }

    static ParquetTable open(Path... paths) {
        return open(uncachedFormat(), paths);
    }

    static ParquetTable open(ParquetFormat format, Path... paths) {
        List<String> locations = Arrays.stream(paths).map(Path::toString).toList();
        return format.open(FileSet.list(new LocalStorage(), locations), ReadOptions.NONE);
    }

    static TestScan ofAllFields(Path... paths) {
        ParquetTable table = open(paths);
        return new TestScan(table, IntStream.range(0, table.fields().size()).toArray());
    }

    /** The wanted rows of each field, as Java objects. Binary values are in hexadecimal. */
    List<List<Object>> run() {
        var outputs = new ArrayList<BoundExpr>();
        for (int field : fields) {
            outputs.add(new BoundExpr.Input(
                    field, "field", table.fields().get(field).type()));
            columns.add(new ArrayList<>());
        }
        var request = new ScanRequest(List.of(new ScanReader(outputs, List.of(), List.of())), true);
        var budget = new MemoryBudget(memoryLimit);
        try (MemoryReservation memory = budget.reservation("Scan");
                Morsels morsels = table.scan(request).start(this);
                Morsels.Reader reader = morsels.open(this, memory)) {
            for (int morsel = 0; morsel < morsels.count(); morsel++) {
                reader.read(morsel);
            }
        } finally {
            assertThat(budget.used()).isZero();
        }
        return columns;
    }

    long counter(String name) {
        return metrics.counter(name).sum();
    }

    @Override
    public boolean emit(LazyBatch batch) {
        var rows = new Selection();
        for (int row = 0; row < batch.size(); row++) {
            if (wanted.test(nextRow++)) {
                rows.rows()[rows.count()] = row;
                rows.setCount(rows.count() + 1);
            }
        }
        if (rows.isEmpty()) {
            return true;
        }
        // All are decoded before any is used, to catch readers that overwrite each other's vectors.
        List<Vector> vectors = Arrays.stream(fields)
                .mapToObj(field -> batch.decode(field, rows))
                .toList();
        for (int column = 0; column < fields.length; column++) {
            inspect.accept(vectors.get(column));
            DataType type = table.fields().get(fields[column]).type();
            for (int i = 0; i < rows.count(); i++) {
                Object value = vectors.get(column).get(rows.rows()[i], type).toObject();
                columns.get(column)
                        .add(value instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : value);
            }
        }
        return true;
    }

    @Override
    public boolean isAttached(int reader) {
        return true;
    }

    @Override
    public BitSet admit(List<Admission> admissions) {
        var admitted = new BitSet();
        Arrays.stream(fields).forEach(admitted::set);
        return admitted;
    }

    @Override
    public Metrics metrics() {
        return metrics;
    }

    @Override
    public SharedBound bound(DynamicFilter filter) {
        throw new AssertionError("the request has no dynamic filter");
    }
}
