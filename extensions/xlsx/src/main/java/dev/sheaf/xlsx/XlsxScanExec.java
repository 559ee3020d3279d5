package dev.sheaf.xlsx;

import dev.sheaf.datasource.format.FileMorsels;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.physical.scan.Admission;
import dev.sheaf.physical.scan.LazyBatch;
import dev.sheaf.physical.scan.ScanContext;
import dev.sheaf.physical.scan.ScanExec;
import dev.sheaf.physical.scan.ScanOutput;
import dev.sheaf.physical.scan.ScanRequest;
import dev.sheaf.storage.StoredFile;
import dev.sheaf.xlsx.SheetRows.SheetRow;
import java.util.BitSet;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;

/** Streams the rows of sheets. A sheet is one compressed stream, and so one morsel. */
record XlsxScanExec(XlsxTable table, ScanRequest request) implements ScanExec {
    /** A batch ends once its text has so many bytes. */
    private static final long BATCH_TEXT_BYTES = 1 << 20;

    @Override
    public String describe() {
        return table.name();
    }

    @Override
    public FileMorsels start(ScanContext context) {
        return new FileMorsels() {
            @Override
            public int count() {
                return table.sheets().size();
            }

            @Override
            public StoredFile file(int morsel) {
                return table.sheets().get(morsel).workbook().file();
            }

            @Override
            public Reader open(ScanOutput output, MemoryReservation memory) {
                return morsel -> read(table.sheets().get(morsel), output, memory);
            }
        };
    }

    private void read(SheetSurvey sheet, ScanOutput output, MemoryReservation worker) {
        BitSet wanted = output.admit(Collections.nCopies(request.readers().size(), Admission.READ));
        if (wanted == null) {
            return;
        }
        try (MemoryReservation memory = worker.sibling();
                var rows = new SheetRows(table.storage(), sheet.workbook(), table.options(), memory)) {
            var batch = new SheetBatch(sheet, wanted, output, memory);
            int expected = sheet.firstRow();
            for (SheetRow row = rows.next(); row != null && row.number() <= sheet.lastRow(); row = rows.next()) {
                if (row.number() < sheet.firstRow()) {
                    continue;
                }
                for (; sheet.keepsBlankRows() && expected < row.number(); expected++) {
                    if (!batch.add(Map.of())) {
                        return;
                    }
                }
                expected = row.number() + 1;
                if (!batch.add(row.values())) {
                    return;
                }
            }
            var _ = batch.flush();
        }
    }

    private final class SheetBatch implements LazyBatch {
        private final ScanOutput output;
        private final int[] fields;

        /** For each of those, the number of its column in the sheet, or 0. */
        private final int[] columns;

        private final FlatVector[] vectors = new FlatVector[table.fields().size()];
        private int size;

        SheetBatch(SheetSurvey sheet, BitSet wanted, ScanOutput output, MemoryReservation memory) {
            this.output = output;
            var numbers = new TreeMap<String, Integer>(String.CASE_INSENSITIVE_ORDER);
            sheet.columns().forEach(column -> numbers.put(column.name(), column.number()));
            fields = wanted.stream().toArray();
            columns = wanted.stream()
                    .map(field -> numbers.getOrDefault(table.fields().get(field).name(), 0))
                    .toArray();
            for (int field : fields) {
                vectors[field] = FlatVector.allocate(table.fields().get(field).type(), Batch.CAPACITY, memory);
            }
        }

        /** False once no reader wants more. */
        boolean add(Map<Integer, Scalar> values) {
            long textBytes = 0;
            for (int i = 0; i < fields.length; i++) {
                Scalar value = values.get(columns[i]);
                DataType type = table.fields().get(fields[i]).type();
                vectors[fields[i]].set(size, value == null ? Scalar.nullOf(type) : CellTypes.convert(value, type));
                textBytes += vectors[fields[i]].usedBytes();
            }
            return (++size < Batch.CAPACITY && textBytes < BATCH_TEXT_BYTES) || flush();
        }

        boolean flush() {
            boolean isWanted = size == 0 || output.emit(this);
            size = 0;
            for (int field : fields) {
                vectors[field].reset();
            }
            return isWanted;
        }

        @Override
        public int size() {
            return size;
        }

        @Override
        public Vector decode(int field, Selection rows) {
            return vectors[field];
        }
    }
}
