package dev.sheaf.datasource.json;

import dev.sheaf.datasource.format.Guess;
import dev.sheaf.datasource.text.FileText;
import dev.sheaf.datasource.text.GuessedTable;
import dev.sheaf.datasource.text.ScanningSurvey;
import dev.sheaf.datasource.text.TextChunk;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.logical.catalog.Table;
import dev.sheaf.physical.scan.ScanOutput;
import java.io.IOException;
import java.io.InputStream;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Surveys and scans a JSON file in one pass, by the shape of its first chunk. */
final class JsonGuess implements ScanningSurvey {
    private final JsonTable head;
    private final JsonFile file;
    private final JsonShape firstShape;
    private final Consumer<JsonSurvey.Result> whenDone;
    private final MemoryReservation memory;
    private final JsonSurvey survey;
    private @Nullable InputStream stream;
    private @Nullable Splitter splitter;

    private JsonGuess(
            JsonTable head, JsonShape firstShape, MemoryReservation memory, Consumer<JsonSurvey.Result> whenDone) {
        this.head = head;
        this.firstShape = firstShape;
        this.whenDone = whenDone;
        this.memory = memory;
        file = head.files().getFirst();
        survey = new JsonSurvey(file.text(), file.layout(), head.options(), memory.child());
    }

    /**
     * @param first the survey of the first chunk
     * @param head its table
     * @param whenDone gets the survey of the whole file
     */
    static Table open(
            JsonSurvey.Result first,
            JsonTable head,
            Guess guess,
            Supplier<MemoryReservation> memory,
            Consumer<JsonSurvey.Result> whenDone) {
        return new GuessedTable(
                head,
                new GuessedTable.Source(
                        first.file().text(),
                        head.bytes(),
                        guess,
                        table -> new JsonGuess((JsonTable) table, first.shape(), memory.get(), whenDone)));
    }

    @Override
    public @Nullable TextChunk next() throws IOException {
        if (splitter == null) {
            FileText text = file.text();
            stream = text.open(text.start());
            // Its buffer is about as long as the chunk that the worker is charged for next.
            splitter = new Splitter(stream, text.start(), text.file(), head.options(), MemoryReservation.unbudgeted());
        }
        return splitter.next();
    }

    @Override
    public Examined examine(TextChunk chunk, BitSet fields, MemoryReservation chunkMemory) {
        var scan = new SplitScan(head, file, fields, new LongAdder(), chunkMemory);
        List<String> keys = scan.fewKeys();
        KeptMembers kept = keys == null ? null : new KeptMembers(keys, chunk, chunkMemory);
        JsonSurvey.Sound findings = survey.examineSound(chunk, kept);
        JsonShape both = JsonShape.ofRows();
        var places = new JsonShape.Places(chunkMemory);
        both.include(firstShape, places);
        both.include(findings.shape(), places);
        Consumer<ScanOutput> rows = output -> {
            if (kept == null) {
                scan.emit(chunk, output);
            } else {
                scan.emit(kept.rows(), JsonLayout.SERIES, output);
            }
        };
        return new Examined(() -> survey.add(findings), agrees(both) ? rows : null);
    }

    private boolean agrees(JsonShape rows) {
        return JsonColumns.of(rows, head.options(), false).isReadAs(head.columns());
    }

    @Override
    public boolean finish() {
        JsonSurvey.Result result = survey.finish();
        whenDone.accept(result);
        return agrees(result.shape());
    }

    @Override
    public void close() throws IOException {
        memory.close();
        if (stream != null) {
            stream.close();
        }
    }
}
