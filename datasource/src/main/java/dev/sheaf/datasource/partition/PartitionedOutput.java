package dev.sheaf.datasource.partition;

import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.physical.scan.Admission;
import dev.sheaf.physical.scan.LazyBatch;
import dev.sheaf.physical.scan.ScanOutput;
import dev.sheaf.physical.scan.ScanRequest;
import java.util.BitSet;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What a format's worker emits to: to it, a reader that does not want the current file looks detached. */
final class PartitionedOutput implements ScanOutput {
    private final ScanOutput output;
    private final FileZones zones;
    private final ScanRequest request;
    private BitSet readers = new BitSet();
    private Vector[] pathValues = {};

    PartitionedOutput(ScanOutput output, FileZones zones, ScanRequest request) {
        this.output = output;
        this.zones = zones;
        this.request = request;
    }

    void moveTo(int file, BitSet itsReaders) {
        readers = itsReaders;
        if (!readers.isEmpty()) {
            pathValues = zones.vectors(file);
        }
    }

    @Override
    public boolean isAttached(int reader) {
        return readers.get(reader) && output.isAttached(reader);
    }

    @Override
    public @Nullable BitSet admit(List<Admission> admissions) {
        BitSet fields = output.admit(IntStream.range(0, admissions.size())
                .mapToObj(reader -> narrow(reader, admissions.get(reader)))
                .toList());
        if (fields == null) {
            return null;
        }
        var stored = (BitSet) fields.clone();
        zones.columns().keySet().forEach(stored::clear);
        return stored;
    }

    /** The format saw TRUE in place of each filter that reads a path, so its proof of those is void. */
    private Admission narrow(int reader, Admission admission) {
        if (!readers.get(reader) || !(admission instanceof Admission.Read(BitSet proven))) {
            return Admission.SKIP;
        }
        List<BoundExpr> filters = request.readers().get(reader).filters();
        var valid = new BitSet();
        proven.stream().filter(filter -> !zones.readsPath(filters.get(filter))).forEach(valid::set);
        return new Admission.Read(valid);
    }

    @Override
    public void awaitEarlierMorsels(BooleanSupplier isEnough) {
        output.awaitEarlierMorsels(isEnough);
    }

    @Override
    public boolean emit(LazyBatch stored) {
        return output.emit(new LazyBatch() {
            @Override
            public int size() {
                return stored.size();
            }

            @Override
            public Vector decode(int field, Selection rows) {
                boolean isOfPath = field < pathValues.length && pathValues[field] != null;
                return isOfPath ? pathValues[field] : stored.decode(field, rows);
            }
        });
    }
}
