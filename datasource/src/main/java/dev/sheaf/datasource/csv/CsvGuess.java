package dev.sheaf.datasource.csv;

import dev.sheaf.datasource.csv.detect.CsvFile;
import dev.sheaf.datasource.csv.detect.FileSurvey;
import dev.sheaf.datasource.csv.text.Chunker;
import dev.sheaf.datasource.format.Guess;
import dev.sheaf.datasource.text.GuessedTable;
import dev.sheaf.datasource.text.ScanningSurvey;
import dev.sheaf.datasource.text.TextChunk;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.logical.catalog.Table;
import java.io.IOException;
import java.io.InputStream;
import java.util.BitSet;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Surveys and scans a CSV file in one pass, by the types of its first chunk. */
final class CsvGuess implements ScanningSurvey {
    private final CsvTable head;
    private final FileSurvey first;
    private final FileSurvey survey;
    private final Consumer<CsvFile> whenDone;
    private final InputStream stream;
    private final Chunker chunker;
    private volatile long lastOffset = -1;

    private CsvGuess(CsvTable head, FileSurvey first, Consumer<CsvFile> whenDone) {
        this.head = head;
        this.first = first;
        this.whenDone = whenDone;
        survey = first.anew();
        stream = survey.open();
        chunker = survey.chunker(stream);
    }

    /**
     * Null if the first chunk leaves open how some column is spelled.
     *
     * @param tables makes the table of a survey
     * @param whenDone gets the survey of the whole file
     */
    static @Nullable Table open(
            FileSurvey first, Guess guess, Function<CsvFile, CsvTable> tables, Consumer<CsvFile> whenDone) {
        if (!first.readFirstChunk()) {
            return null;
        }
        CsvFile file = first.result();
        if (file.rows() < 2 || !file.isSelfEvident()) {
            return null;
        }
        CsvTable head = tables.apply(file);
        long bytes = file.spans().getFirst().length();
        return new GuessedTable(
                head, new GuessedTable.Source(file.text(), bytes, guess, _ -> new CsvGuess(head, first, whenDone)));
    }

    @Override
    public @Nullable TextChunk next() throws IOException {
        if (chunker.isExhausted()) {
            return null;
        }
        TextChunk chunk = chunker.next();
        lastOffset = chunker.isExhausted() ? chunk.offset() : -1;
        return chunk;
    }

    @Override
    public Examined examine(TextChunk chunk, BitSet fields, MemoryReservation memory) {
        var scan = new ChunkScan(head, 0, fields, memory);
        // Of the rows before the last chunk, it matters only that there are some, as there are in the first.
        FileSurvey.Findings findings = first.examine(chunk, chunk.offset() == lastOffset, scan::keep);
        boolean agrees = agrees(first.with(findings));
        return new Examined(() -> survey.add(findings), agrees ? scan::emitKept : null);
    }

    private boolean agrees(CsvFile file) {
        return file.isReadAs(head.files().getFirst(), head.options());
    }

    @Override
    public boolean finish() {
        CsvFile file = survey.result();
        whenDone.accept(file);
        return agrees(file);
    }

    @Override
    public void close() throws IOException {
        stream.close();
    }
}
