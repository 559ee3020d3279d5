package dev.sheaf.datasource.json;

import dev.sheaf.datasource.cache.ColumnCache;
import dev.sheaf.datasource.format.BatchWriter;
import dev.sheaf.datasource.format.Compression;
import dev.sheaf.datasource.format.FileFormat;
import dev.sheaf.datasource.format.FileSet;
import dev.sheaf.datasource.format.Guess;
import dev.sheaf.datasource.format.ReadOptions;
import dev.sheaf.datasource.format.SchemaUnion;
import dev.sheaf.datasource.text.FileText;
import dev.sheaf.datasource.text.SurveyQueue;
import dev.sheaf.datasource.text.TextOptions;
import dev.sheaf.datasource.write.JsonLinesWriter;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.Field;
import dev.sheaf.logical.catalog.Table;
import dev.sheaf.storage.FileOutput;
import dev.sheaf.storage.SizedCache;
import dev.sheaf.storage.Storage;
import dev.sheaf.storage.StoredFile;
import java.io.ByteArrayInputStream;
import java.io.InputStreamReader;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.json.JsonFactory;

/** Opens the JSON tables of one session, and remembers the surveys of their files until those change. */
public final class JsonFormat implements FileFormat {
    private static final long CACHE_BYTES = 32L << 20;
    private static final int ENCODING_BYTES = 4;
    private static final JsonFactory DETECTOR = new JsonFactory();

    private final SizedCache<Request, JsonSurvey.Result> surveys;

    private final MemoryBudget budget;
    private final ColumnCache columnCache;

    private final @Nullable Guess guess;

    private record Request(StoredFile file, JsonOptions options) {}

    public JsonFormat(MemoryBudget budget, ColumnCache columnCache) {
        this.budget = budget;
        this.columnCache = columnCache;
        surveys = new SizedCache<>(budget, CACHE_BYTES, JsonSurvey.Result::byteSize);
        guess = null;
    }

    private JsonFormat(JsonFormat shared, Guess guess) {
        budget = shared.budget;
        columnCache = shared.columnCache;
        surveys = shared.surveys;
        this.guess = guess;
    }

    @Override
    public FileFormat guessing(Guess leave) {
        return new JsonFormat(this, leave);
    }

    @Override
    public List<String> names() {
        return List.of("json", "ndjson", "jsonl");
    }

    @Override
    public List<String> extensions() {
        return Compression.extensions(".json", ".jsonl", ".ndjson");
    }

    @Override
    public Table open(FileSet files, ReadOptions given) {
        JsonOptions options = JsonOptions.parse(given);
        Table guessed = guess == null ? null : guess.open(files, () -> guess(files, options, guess));
        if (guessed != null) {
            return guessed;
        }
        var surveyed = new ArrayList<JsonFile>();
        var widths = new ArrayList<Integer>();
        JsonShape rows = JsonShape.ofRows();
        try (MemoryReservation memory = firstPassOver(files);
                var queue = new SurveyQueue(memory)) {
            var places = new JsonShape.Places(memory);
            for (StoredFile file : files.files()) {
                survey(files.storage(), new Request(file, options.ofSurvey()), queue, memory, result -> {
                    surveyed.add(result.file());
                    widths.add(result.shape().members().size());
                    rows.include(result.shape(), places);
                });
            }
            queue.finish();
        }
        JsonColumns columns = JsonColumns.of(rows, options, !given.target().isEmpty());
        if (columns.fields().isEmpty()) {
            throw files.files().getFirst().error("no row has a key, so there are no columns: give the option columns");
        }
        for (int file = 0; columns.areKeys() && file < surveyed.size(); file++) {
            SchemaUnion.checkComplete(files.files().get(file), widths.get(file), columns.fields(), given);
        }
        return new JsonTable(files.shortName(this), surveyed, columns, options, columnCache);
    }

    private MemoryReservation firstPassOver(FileSet files) {
        return budget.reservation("The first pass over " + files.locations().getFirst());
    }

    /** Which rows {@code ignore_errors} skips depends on the types, so it takes no guess. */
    private @Nullable Table guess(FileSet files, JsonOptions options, Guess leave) {
        var request = new Request(files.files().getFirst(), options.ofSurvey());
        if (options.ignoreErrors() || surveys.get(request) != null) {
            return null;
        }
        JsonSurvey.Result first;
        try (MemoryReservation memory = firstPassOver(files)) {
            first = JsonSurvey.ofFirstChunk(text(files.storage(), request.file(), options.text()), options, memory);
        }
        JsonColumns columns = first == null ? null : JsonColumns.of(first.shape(), options, false);
        if (first == null || columns == null || columns.fields().isEmpty()) {
            return null;
        }
        var head = new JsonTable(files.shortName(this), List.of(first.file()), columns, options, columnCache);
        return JsonGuess.open(first, head, leave, () -> firstPassOver(files), whole -> surveys.put(request, whole));
    }

    private void survey(
            Storage storage,
            Request request,
            SurveyQueue queue,
            MemoryReservation memory,
            Consumer<JsonSurvey.Result> whenDone) {
        JsonSurvey.Result known = surveys.get(request);
        if (known != null) {
            queue.then(() -> whenDone.accept(known));
            return;
        }
        FileText text = text(storage, request.file(), request.options().text());
        JsonSurvey.start(
                text, request.options(), queue, memory, whenDone.andThen(result -> surveys.put(request, result)));
    }

    /** JSON starts with an ASCII character, from which Jackson tells UTF-16 even without a byte order mark. */
    private static FileText text(Storage storage, StoredFile file, TextOptions options) {
        if (!options.charset().equals(StandardCharsets.UTF_8)) {
            return FileText.of(storage, file, options);
        }
        FileText bytes = FileText.of(
                storage, file, new TextOptions(options.compression(), StandardCharsets.ISO_8859_1, options.zone()));
        if (!bytes.charset().equals(StandardCharsets.ISO_8859_1)) {
            return bytes;
        }
        return new FileText(storage, file, bytes.compression(), charsetOf(bytes.head(ENCODING_BYTES)), 0);
    }

    /** Other zeros, such as those of a log that was truncated under its writer, are left for the survey to report. */
    private static Charset charsetOf(byte[] head) {
        try (JsonParser parser = DETECTOR.createParser(ObjectReadContext.empty(), new ByteArrayInputStream(head))) {
            return parser.streamReadInputSource() instanceof InputStreamReader reader
                    ? Charset.forName(reader.getEncoding())
                    : StandardCharsets.UTF_8;
        } catch (JacksonException _) {
            return StandardCharsets.UTF_8;
        }
    }

    @Override
    public BatchWriter create(
            FileOutput target, List<Field> fields, Map<String, String> options, MemoryReservation memory) {
        return JsonLinesWriter.create(target, fields, options);
    }

    @Override
    public void resizeCaches(double share) {
        surveys.resize(share);
    }
}
