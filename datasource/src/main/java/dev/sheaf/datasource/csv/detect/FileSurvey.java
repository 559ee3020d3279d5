package dev.sheaf.datasource.csv.detect;

import dev.sheaf.datasource.csv.text.Chunker;
import dev.sheaf.datasource.csv.text.Records;
import dev.sheaf.datasource.csv.text.RowBatch;
import dev.sheaf.datasource.csv.text.Rows;
import dev.sheaf.datasource.csv.value.CellKind;
import dev.sheaf.datasource.text.BadRow;
import dev.sheaf.datasource.text.FileText;
import dev.sheaf.datasource.text.Span;
import dev.sheaf.datasource.text.SurveyQueue;
import dev.sheaf.datasource.text.TextChunk;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.storage.Storage;
import dev.sheaf.storage.StoredFile;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * The pass over a whole file that comes before its first query. It checks every row, gathers the evidence for the
 * columns' types, and notes where chunks begin, so that scans can start anywhere. One thread cuts the chunks, and
 * others examine them.
 */
public final class FileSurvey {
    /** A batch is small beside its chunk, which is charged for. */
    private static final int BATCH_VALUES = 1 << 12;

    private static final int MAX_BATCH_ROWS = 1 << 8;

    private final FileText text;
    private final CsvOptions options;
    private final TableShape shape;
    private final List<Evidence> evidence;
    private final List<Span> spans = new ArrayList<>();
    private long rows;

    /** What one chunk has shown. */
    public static final class Findings {
        private final Span span;
        private final long rows;
        private final List<Evidence> evidence;

        private Findings(Span span, long rows, List<Evidence> evidence) {
            this.span = span;
            this.rows = rows;
            this.evidence = evidence;
        }
    }

    private FileSurvey(FileText text, CsvOptions options, TableShape shape) {
        this.text = text;
        this.options = options;
        this.shape = shape;
        this.evidence = noEvidence();
    }

    /** One that has found the dialect and the header, and no more. */
    public static FileSurvey of(Storage storage, StoredFile file, CsvOptions options) {
        FileText text = FileText.of(storage, file, options.text());
        try {
            return new FileSurvey(text, options, TableShape.detect(text, options));
        } catch (BadRow row) {
            throw text.error(row);
        }
    }

    /** Another of the same file, which has seen no row. */
    public FileSurvey anew() {
        return new FileSurvey(text, options, shape);
    }

    /** The text from the first row on. */
    public InputStream open() {
        try {
            return text.open(shape.start());
        } catch (IOException e) {
            throw text.error(e);
        }
    }

    public Chunker chunker(InputStream rows) {
        return new Chunker(rows, shape.start(), shape.layout().dialect());
    }

    /** Reads the whole file. */
    CsvFile run(MemoryReservation memory) {
        try (InputStream stream = open();
                var queue = new SurveyQueue(memory)) {
            Chunker chunker = chunker(stream);
            TextChunk chunk = next(chunker, queue);
            while (!chunker.isExhausted()) {
                queue.examine(chunk, earlier -> examine(earlier, false, _ -> {}), this::add);
                chunk = next(chunker, queue);
            }
            queue.examineHere(chunk, last -> examine(last, true, _ -> {}), this::add);
            return result();
        } catch (BadRow row) {
            throw text.error(row);
        } catch (IOException e) {
            throw text.error(e);
        }
    }

    /** Returns false if that chunk is all that there is, or has a fault: {@link #run} deals with those. */
    public boolean readFirstChunk() {
        try (InputStream stream = open()) {
            Chunker chunker = chunker(stream);
            TextChunk chunk = chunker.next();
            if (!chunker.isExhausted()) {
                add(examine(chunk, false, _ -> {}));
            }
            return !chunker.isExhausted();
        } catch (BadRow | IOException _) {
            return false;
        }
    }

    /** What the chunks so far say. No more may be added afterwards. */
    public CsvFile result() {
        return new CsvFile(text, shape, evidence.subList(0, usedWidth()), spans, rows);
    }

    /** What the chunks so far would say with one more. It changes nothing. */
    public CsvFile with(Findings more) {
        FileSurvey both = anew();
        both.add(new Findings(spans.getFirst(), rows, evidence));
        both.add(more);
        return both.result();
    }

    /** A column at the end that has neither a name nor a value is only a trailing delimiter. */
    private int usedWidth() {
        int width = evidence.size();
        while (width > shape.layout().minWidth() && !evidence.get(width - 1).hasValue()) {
            width--;
        }
        return width;
    }

    /** An earlier fault comes first: it may be why this chunk has no end. */
    private static TextChunk next(Chunker chunker, SurveyQueue queue) throws IOException {
        try {
            return chunker.next();
        } catch (BadRow row) {
            queue.finish();
            throw row;
        }
    }

    /** In the order of the chunks. */
    public void add(Findings findings) {
        spans.add(findings.span);
        rows += findings.rows;
        for (int column = 0; column < evidence.size(); column++) {
            evidence.get(column).add(findings.evidence.get(column));
        }
    }

    /**
     * Any thread may call it, but for the last chunk only once nothing more is added.
     *
     * @param observer is lent all the columns of each batch of rows
     */
    public Findings examine(TextChunk chunk, boolean isLast, Consumer<RowBatch> observer) {
        text.requireValid(chunk);
        List<Evidence> found = noEvidence();
        var cursor = new Rows(chunk, shape.layout());
        int capacity = Math.clamp(BATCH_VALUES / Math.max(found.size(), 1), 1, MAX_BATCH_ROWS);
        var batch = new RowBatch(
                cursor, IntStream.range(0, found.size()).toArray(), capacity, MemoryReservation.unbudgeted());
        var totals = new Totals(cursor);
        long count = 0;
        while (batch.fill(isLast ? totals : null)) {
            for (int column = 0; column < found.size(); column++) {
                found.get(column).observe(batch, column);
            }
            observer.accept(batch);
            count += batch.size();
        }
        long end = Math.min(totals.start, chunk.offset() + chunk.length());
        return new Findings(new Span(chunk.offset(), (int) (end - chunk.offset())), count, found);
    }

    /** Keeps the rows of the last chunk up to a totals row that is to be dropped. */
    private final class Totals implements IntPredicate {
        private final Rows cursor;
        private long count;
        private long start = Long.MAX_VALUE;

        Totals(Rows cursor) {
            this.cursor = cursor;
        }

        @Override
        public boolean test(int row) {
            Records record = cursor.record();
            if (rows + count++ > 1 && record.isLast() && dropsAsTotals(record)) {
                start = record.offset();
                record.skipRest();
                return false;
            }
            return true;
        }
    }

    /** Read as data, a totals row would double every sum, and nothing would show it. */
    private boolean dropsAsTotals(Records last) {
        SampleRow row = SampleRow.of(last, List.of());
        Cell label =
                row.cells().stream().filter(cell -> !cell.isEmpty()).findFirst().orElse(Cell.ABSENT);
        boolean isMarkedAsData =
                label.quoted() && shape.hasHeader() && !shape.layout().quotesByHabit();
        if (isMarkedAsData || !CellKind.announcesTotals(label.text()) || !row.has(Cell::isValue)) {
            return false;
        }
        Boolean keep = options.layout().keepTotals();
        if (keep == null) {
            throw new BadRow(
                    last.offset(),
                    "the last row starts with " + BadRow.show(label.text())
                            + ", so it may be a sum of the others. Give totals_row = 'drop' or 'keep'");
        }
        return !keep;
    }

    private List<Evidence> noEvidence() {
        List<String> names = shape.names();
        return IntStream.range(0, names.size())
                .mapToObj(
                        column -> new Evidence(options.columns().typeOf(column, names.get(column)), options.spelling()))
                .toList();
    }
}
