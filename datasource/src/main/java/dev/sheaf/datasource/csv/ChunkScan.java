package dev.sheaf.datasource.csv;

import dev.sheaf.datasource.csv.detect.ColumnReading;
import dev.sheaf.datasource.csv.detect.CsvFile;
import dev.sheaf.datasource.csv.detect.TableColumn;
import dev.sheaf.datasource.csv.text.Records;
import dev.sheaf.datasource.csv.text.Rows;
import dev.sheaf.datasource.csv.value.ColumnParser;
import dev.sheaf.datasource.csv.value.Spelling;
import dev.sheaf.datasource.text.BadRow;
import dev.sheaf.datasource.text.TextChunk;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.physical.scan.LazyBatch;
import dev.sheaf.physical.scan.ScanOutput;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Turns one chunk into batches. Text columns are views of the chunk. The others are converted only when the scan asks
 * for them, and only in the rows that passed its filters so far.
 */
final class ChunkScan implements LazyBatch {
    private final CsvFile file;
    private final @Nullable TextColumn[] byField;
    private final List<TextColumn> columns = new ArrayList<>();
    private final long[] offsets;
    private final Selection oneRow = new Selection();
    private int size;

    /** {@code position} is beyond every row if the file lacks the column. Text has no {@code parser}. */
    private record TextColumn(
            Field field,
            int position,
            BytesVector text,
            @Nullable ColumnParser parser) {}

    ChunkScan(CsvTable table, int fileIndex, BitSet fields, MemoryReservation memory) {
        file = table.files().get(fileIndex);
        byField = new TextColumn[table.columns().size()];
        offsets = memory.longs(Batch.CAPACITY);
        for (int field = 0; field < byField.length; field++) {
            // Which rows are ignored must not depend on the columns that a query reads.
            if (fields.get(field) || ignoresErrors()) {
                TextColumn column = open(table.columns().get(field), fileIndex, memory);
                byField[field] = column;
                columns.add(column);
            }
        }
    }

    private static TextColumn open(TableColumn column, int fileIndex, MemoryReservation memory) {
        ColumnReading reading = column.readings().get(fileIndex);
        DataType type = column.field().type();
        Spelling spelling = reading == null ? Spelling.UNKNOWN : reading.spelling();
        return new TextColumn(
                column.field(),
                reading == null ? Integer.MAX_VALUE : reading.position(),
                new BytesVector(Batch.CAPACITY, memory),
                type.equals(DataType.VARCHAR) ? null : new ColumnParser(type, spelling, memory));
    }

    void emit(TextChunk chunk, ScanOutput output) {
        var rows = new Rows(chunk, file.layout());
        try {
            do {
                fill(rows);
            } while (size > 0 && output.emit(this));
        } catch (BadRow row) {
            throw file.text().error(row);
        }
    }

    private void fill(Rows rows) {
        Records record = rows.record();
        for (TextColumn column : columns) {
            column.text().reset();
            column.text().borrow(record.data());
        }
        size = 0;
        while (size < Batch.CAPACITY && rows.next()) {
            offsets[size] = record.offset();
            for (int i = 0; i < columns.size(); i++) {
                point(columns.get(i), rows);
            }
            if (ignoresErrors() && !converts(size)) {
                columns.forEach(column -> column.text().writableNulls()[size] = false);
            } else {
                size++;
            }
        }
    }

    private void point(TextColumn column, Rows rows) {
        if (rows.isNull(column.position())) {
            column.text().setNull(size);
        } else {
            int start = rows.record().start(column.position());
            column.text().starts()[size] = start;
            column.text().lengths()[size] = rows.record().end(column.position()) - start;
        }
    }

    private boolean ignoresErrors() {
        return file.layout().rules().ignoreErrors();
    }

    private boolean converts(int row) {
        oneRow.rows()[0] = row;
        oneRow.setCount(1);
        return columns.stream()
                .allMatch(column -> column.parser() == null || column.parser().parse(column.text(), oneRow) < 0);
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public Vector decode(int field, Selection rows) {
        TextColumn column = Objects.requireNonNull(byField[field]);
        ColumnParser parser = column.parser();
        if (parser == null) {
            return column.text();
        }
        int failed = parser.parse(column.text(), rows);
        if (failed >= 0) {
            throw file.text()
                    .error(new BadRow(
                            offsets[failed],
                            "cannot convert " + BadRow.show(column.text().getText(failed)) + " in the column \""
                                    + column.field().name() + "\" to "
                                    + column.field().type()));
        }
        return parser.result();
    }
}
