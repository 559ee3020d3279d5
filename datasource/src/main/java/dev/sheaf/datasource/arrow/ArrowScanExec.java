package dev.sheaf.datasource.arrow;

import dev.sheaf.exec.arrow.ArrowRows;
import dev.sheaf.exec.arrow.BatchImport;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.Field;
import dev.sheaf.physical.scan.Admission;
import dev.sheaf.physical.scan.Morsels;
import dev.sheaf.physical.scan.ScanContext;
import dev.sheaf.physical.scan.ScanExec;
import dev.sheaf.physical.scan.ScanOutput;
import dev.sheaf.physical.scan.ScanRequest;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads a table from Arrow readers. Each part is a morsel, so parts are read in parallel and keep their order. */
public record ArrowScanExec(String table, List<Field> fields, List<? extends ArrowPart> parts, ScanRequest request)
        implements ScanExec {
    @Override
    public String describe() {
        return table;
    }

    @Override
    public Morsels start(ScanContext context) {
        return new Morsels() {
            @Override
            public int count() {
                return parts.size();
            }

            @Override
            public Reader open(ScanOutput output, MemoryReservation memory) {
                var emitter = new RowEmitter(new BatchImport(fields, memory), output);
                return morsel -> read(parts.get(morsel), emitter, memory);
            }
        };
    }

    /** As {@link #start}, but a table of one part is cut into morsels as it is read, so that every worker gets rows. */
    public Morsels startSplitting(ScanContext context) {
        return parts.size() == 1 && context.threads() > 1 ? new SplitPart(this) : start(context);
    }

    /** The fields that the rows which follow are read for, or null if nobody wants rows. */
    @Nullable
    BitSet admit(ScanOutput output) {
        return output.admit(Collections.nCopies(request.readers().size(), Admission.READ));
    }

    private void read(ArrowPart part, RowEmitter emitter, MemoryReservation memory) {
        BitSet wanted = admit(emitter.output());
        if (wanted == null) {
            return;
        }
        try (var open = new OpenPart(table, part, wanted, memory)) {
            ArrowRows rows = open.next();
            while (rows != null && emitter.emit(open, rows, 0, rows.count())) {
                rows = open.next();
            }
        }
    }
}
