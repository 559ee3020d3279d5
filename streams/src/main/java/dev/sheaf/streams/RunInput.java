package dev.sheaf.streams;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.Field;
import dev.sheaf.logical.catalog.ColumnStatistics;
import dev.sheaf.logical.catalog.Table;
import dev.sheaf.physical.scan.Admission;
import dev.sheaf.physical.scan.LazyBatch;
import dev.sheaf.physical.scan.Morsels;
import dev.sheaf.physical.scan.ScanContext;
import dev.sheaf.physical.scan.ScanExec;
import dev.sheaf.physical.scan.ScanOutput;
import dev.sheaf.physical.scan.ScanProvider;
import dev.sheaf.physical.scan.ScanRequest;
import java.io.Reader;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/**
 * The rows that one execution of a run reads. It calls itself one-shot, so that the planner gives all its readers the
 * one scan that the workload's plan was charged for, and it counts the rows that the scan really hands out.
 */
final class RunInput implements Table, ScanProvider {
    private final Table rows;
    private final LongAdder rowsScanned;

    RunInput(Table rows, LongAdder rowsScanned) {
        this.rows = rows;
        this.rowsScanned = rowsScanned;
    }

    @Override
    public String name() {
        return rows.name();
    }

    @Override
    public List<Field> fields() {
        return rows.fields();
    }

    @Override
    public double rowCount() {
        return rows.rowCount();
    }

    @Override
    public ColumnStatistics statistics(int field) {
        return rows.statistics(field);
    }

    @Override
    public boolean isOneShot() {
        return true;
    }

    @Override
    public ScanExec scan(ScanRequest request) {
        return new RunScanExec(((ScanProvider) rows).scan(request), request, name(), rowsScanned);
    }

    private record RunScanExec(ScanExec scan, ScanRequest request, String describe, LongAdder counter)
            implements ScanExec {
        @Override
        public Morsels start(ScanContext context) {
            return new CountedMorsels(scan.start(context), counter);
        }
    }

    private record CountedMorsels(Morsels morsels, LongAdder counter) implements Morsels {
        @Override
        public int count() {
            return morsels.count();
        }

        @Override
        public Reader open(ScanOutput output, MemoryReservation memory) {
            return morsels.open(new CountedOutput(output, counter), memory);
        }

        @Override
        public void close() {
            morsels.close();
        }
    }

    private record CountedOutput(ScanOutput output, LongAdder counter) implements ScanOutput {
        @Override
        public boolean isAttached(int reader) {
            return output.isAttached(reader);
        }

        @Override
        public @Nullable BitSet admit(List<Admission> admissions) {
            return output.admit(admissions);
        }

        @Override
        public boolean emit(LazyBatch batch) {
            counter.add(batch.size());
            return output.emit(batch);
        }
    }
}
