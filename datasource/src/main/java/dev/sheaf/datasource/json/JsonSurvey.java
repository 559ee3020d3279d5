package dev.sheaf.datasource.json;

import dev.sheaf.datasource.text.BadRow;
import dev.sheaf.datasource.text.FileText;
import dev.sheaf.datasource.text.Span;
import dev.sheaf.datasource.text.SurveyQueue;
import dev.sheaf.datasource.text.TextChunk;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.exec.memory.MemoryReservation;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The pass over a whole file that comes before its first query. It checks every row, learns their shape, and notes where
 * splits begin, so that scans can start anywhere. The caller's thread cuts the chunks, and those of a {@link SurveyQueue}
 * examine them.
 */
final class JsonSurvey {
    private static final long BYTES_PER_SPLIT = 64;

    private final FileText text;
    private final JsonLayout layout;
    private final boolean ignoresErrors;
    private final MemoryReservation memory;
    private final JsonShape shape = JsonShape.ofRows();
    private final JsonShape.Places places;
    private final List<JsonFile.Split> splits = new ArrayList<>();
    private boolean isArrayOpen;

    /** All that was found. It never changes. */
    record Result(JsonFile file, JsonShape shape) {
        long byteSize() {
            return shape.byteSize() + BYTES_PER_SPLIT * file.splits().size();
        }
    }

    sealed interface Findings {}

    /** {@code memory} pays for the shape. */
    record Sound(JsonFile.Split split, JsonShape shape, boolean isArrayOpen, MemoryReservation memory)
            implements Findings {}

    /** Finding its line means reading the file again, which is left to the thread that can be stopped. */
    private record Fault(BadRow row) implements Findings {}

    JsonSurvey(FileText text, JsonLayout layout, JsonOptions options, MemoryReservation memory) {
        this.text = text;
        this.layout = layout;
        this.ignoresErrors = options.ignoreErrors();
        this.memory = memory;
        places = new JsonShape.Places(memory);
    }

    /** Cuts the whole file. The result comes in the queue's order, so the next file can start meanwhile. */
    static void start(
            FileText text,
            JsonOptions options,
            SurveyQueue queue,
            MemoryReservation parent,
            Consumer<Result> whenDone) {
        try (InputStream stream = text.open(text.start());
                MemoryReservation buffer = parent.sibling()) {
            var splitter = new Splitter(stream, text.start(), text.file(), options, buffer);
            var survey = new JsonSurvey(text, splitter.layout(), options, parent.child());
            for (TextChunk chunk = splitter.next(); chunk != null; chunk = splitter.next()) {
                queue.examine(chunk, survey::examine, survey::add);
            }
            queue.then(() -> whenDone.accept(survey.finish()));
        } catch (IOException e) {
            throw text.error(e);
        }
    }

    /** What the file would give if it ended after its first chunk. Null if it does, or if that has a fault. */
    static @Nullable Result ofFirstChunk(FileText text, JsonOptions options, MemoryReservation memory) {
        try (InputStream stream = text.open(text.start())) {
            var splitter = new Splitter(stream, text.start(), text.file(), options, memory);
            var survey = new JsonSurvey(text, splitter.layout(), options, memory);
            TextChunk chunk = splitter.next();
            if (chunk == null || splitter.isExhausted()) {
                return null;
            }
            Sound first = survey.examineSound(chunk, null);
            return new Result(new JsonFile(text, splitter.layout(), List.of(first.split())), first.shape());
        } catch (BadRow | IOException _) {
            return null;
        }
    }

    private Findings examine(TextChunk chunk) {
        try {
            return examineSound(chunk, null);
        } catch (BadRow row) {
            return new Fault(row);
        }
    }

    /**
     * Any thread may call it.
     *
     * @throws BadRow if the chunk is not sound
     */
    Sound examineSound(TextChunk chunk, @Nullable KeptMembers kept) {
        int badLines = layout == JsonLayout.LINES ? BadLines.erase(chunk) : 0;
        MemoryReservation shapeMemory = memory.child();
        var newPlaces = new JsonShape.Places(shapeMemory);
        JsonShape found = JsonShape.ofRows(kept);
        var readers = new ValueKinds.Readers();
        text.requireValid(chunk);
        var rows = new JsonChecker(chunk, layout);
        int count = rows.readRows(() -> found.includeRow(rows, readers, newPlaces));
        var split = new JsonFile.Split(new Span(chunk.offset(), chunk.length()), count, badLines);
        return new Sound(split, found, rows.isArrayOpen(), shapeMemory);
    }

    private String advice() {
        if (layout == JsonLayout.ARRAY) {
            return "";
        }
        return ignoresErrors
                ? ". ignore_errors skips only lines: if each is a row, give format = 'newline_delimited'"
                : ". To skip such lines, give ignore_errors = true";
    }

    /** In the order of the chunks. */
    void add(Findings findings) {
        switch (findings) {
            case Fault(BadRow row) ->
                throw text.error(ErrorKind.DATA, new BadRow(row.offset(), row.reason() + advice()));
            case Sound sound -> {
                splits.add(sound.split());
                shape.include(sound.shape(), places);
                isArrayOpen = sound.isArrayOpen();
                sound.memory().close();
            }
        }
    }

    Result finish() {
        if (isArrayOpen) {
            throw text.file().error(ErrorKind.DATA, "the array of rows is not closed, so the file is incomplete", null);
        }
        memory.close();
        return new Result(new JsonFile(text, layout, List.copyOf(splits)), shape);
    }
}
