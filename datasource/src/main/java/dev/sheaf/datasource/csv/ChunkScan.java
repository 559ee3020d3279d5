package dev.sheaf.datasource.csv;

import dev.sheaf.datasource.csv.detect.ColumnReading;
import dev.sheaf.datasource.csv.detect.CsvFile;
import dev.sheaf.datasource.csv.detect.TableColumn;
import dev.sheaf.datasource.csv.text.RowBatch;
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
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Turns one chunk into batches. Text columns are views of the chunk. The others are converted only when the scan asks
 * for them, and only in the rows that passed its filters so far.
 */
final class ChunkScan implements LazyBatch {
    private final CsvFile file;
    private final @Nullable TextColumn[] byField;
    private final List<TextColumn> columns = new ArrayList<>();
    private final int[] positions;
    private final MemoryReservation memory;
    private final List<RowBatch> kept = new ArrayList<>();
    private final Selection oneRow = new Selection();
    private @Nullable RowBatch current;

    /** {@code index} is that in the batch. Text has no {@code parser}. */
    private record TextColumn(
            Field field, int index, @Nullable ColumnParser parser) {}

    ChunkScan(CsvTable table, int fileIndex, BitSet fields, MemoryReservation memory) {
        this.memory = memory;
        file = table.files().get(fileIndex);
        byField = new TextColumn[table.columns().size()];
        IntStream.Builder read = IntStream.builder();
        for (int field = 0; field < byField.length; field++) {
            // Which rows are ignored must not depend on the columns that a query reads.
            if (fields.get(field) || ignoresErrors()) {
                TableColumn column = table.columns().get(field);
                ColumnReading reading = column.readings().get(fileIndex);
                read.add(reading == null ? Integer.MAX_VALUE : reading.position());
                columns.add(new TextColumn(
                        column.field(), columns.size(), parser(column.field().type(), reading, table, memory)));
                byField[field] = columns.getLast();
            }
        }
        positions = read.build().toArray();
    }

    private static @Nullable ColumnParser parser(
            DataType type, @Nullable ColumnReading reading, CsvTable table, MemoryReservation memory) {
        Spelling spelling = reading == null ? Spelling.UNKNOWN : reading.spelling();
        return type.equals(DataType.VARCHAR)
                ? null
                : new ColumnParser(type, spelling, table.options().text().zone(), memory);
    }

    void emit(TextChunk chunk, ScanOutput output) {
        var batch = new RowBatch(new Rows(chunk, file.layout()), positions, Batch.CAPACITY, memory);
        current = batch;
        try {
            boolean isWanted = true;
            while (isWanted && batch.fill(ignoresErrors() ? this::converts : null)) {
                isWanted = output.emit(this);
            }
        } catch (BadRow row) {
            throw file.text().error(row);
        }
    }

    /** Notes where the wanted columns lie in rows that a survey has split. */
    void keep(RowBatch all) {
        while (kept.isEmpty() || !kept.getLast().tryAppend(all)) {
            kept.add(all.narrowedTo(positions, Batch.CAPACITY, memory));
        }
    }

    void emitKept(ScanOutput output) {
        for (RowBatch batch : kept) {
            current = batch;
            if (!output.emit(this)) {
                return;
            }
        }
    }

    private RowBatch batch() {
        return Objects.requireNonNull(current);
    }

    private boolean ignoresErrors() {
        return file.layout().rules().ignoreErrors();
    }

    private boolean converts(int row) {
        oneRow.rows()[0] = row;
        oneRow.setCount(1);
        return columns.stream()
                .allMatch(column ->
                        column.parser() == null || column.parser().parse(batch().column(column.index()), oneRow) < 0);
    }

    @Override
    public int size() {
        return batch().size();
    }

    @Override
    public Vector decode(int field, Selection rows) {
        TextColumn column = Objects.requireNonNull(byField[field]);
        ColumnParser parser = column.parser();
        BytesVector text = batch().column(column.index());
        if (parser == null) {
            return text;
        }
        int failed = parser.parse(text, rows);
        if (failed >= 0) {
            throw file.text()
                    .error(new BadRow(
                            batch().offset(failed),
                            "cannot convert " + BadRow.show(text.getText(failed)) + " in the column \""
                                    + column.field().name() + "\" to "
                                    + column.field().type()));
        }
        return parser.result();
    }
}
