package dev.sheaf.datasource.arrow;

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
                return morsel -> {
                    BitSet wanted =
                            output.admit(Collections.nCopies(request.readers().size(), Admission.READ));
                    if (wanted != null) {
                        new PartReader(table, fields, parts.get(morsel), (BitSet) wanted.clone()).read(output, memory);
                    }
                };
            }
        };
    }
}
