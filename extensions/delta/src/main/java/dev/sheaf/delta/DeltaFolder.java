package dev.sheaf.delta;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.sheaf.datasource.listed.ListedTables;
import dev.sheaf.datasource.listed.LogFormat;
import dev.sheaf.datasource.listed.RowByRow;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.function.cast.TextForms;
import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.logical.catalog.Table;
import dev.sheaf.storage.FileStream;
import dev.sheaf.storage.MetadataSize;
import dev.sheaf.storage.StoredFile;
import dev.sheaf.storage.TableLog;
import dev.sheaf.storage.Url;
import java.io.IOException;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The folder of a Delta table: it resolves the paths in the log, and reads the log's files, each only once. */
record DeltaFolder(ListedTables tables, String location) {
    static final ObjectMapper JSON = JsonMapper.builder()
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .build();

    /** A checkpoint also remembers removed files, but only for those who delete them. */
    private static final Set<String> CHECKPOINT_COLUMNS = Set.of("add", "metaData", "protocol", "sidecar");

    private static final Pattern ABSOLUTE = Pattern.compile("/|[a-zA-Z][a-zA-Z0-9+.-]*:/");

    private record ActionsOf(StoredFile file) {}

    String log() {
        return TableLog.DELTA.folderIn(location);
    }

    /** Where the file is that the log knows by a URI, which may be relative to {@code base}. */
    String resolve(String base, String uri) {
        try {
            // A plus sign is a space only in a form.
            String path = Url.isOnWeb(ABSOLUTE.matcher(uri).lookingAt() ? uri : base)
                    ? uri
                    : URLDecoder.decode(uri.replace("+", "%2B"), StandardCharsets.UTF_8);
            return ABSOLUTE.matcher(uri).lookingAt()
                    ? LogFormat.withoutFileScheme(path)
                    : base + (base.endsWith("/") ? "" : "/") + path;
        } catch (IllegalArgumentException e) {
            throw corrupt("the path '" + uri + "' is not a URI");
        }
    }

    /** Of a commit, a checkpoint or a sidecar. */
    List<Action> actions(StoredFile file) {
        return tables.cached(
                new ActionsOf(file),
                () -> read(file),
                actions -> actions.stream().mapToLong(Action::heapBytes).sum());
    }

    private List<Action> read(StoredFile file) {
        var actions = new ArrayList<Action>();
        var size = new MetadataSize.OfTable();
        Consumer<Action> keep = action -> {
            Checkpoint.tick();
            size.add(file, action.heapBytes(), file, 0);
            actions.add(action);
        };
        try {
            if (file.path().endsWith(".json")) {
                readLines(file, keep);
            } else {
                readRows(file, keep);
            }
        } catch (IOException | IllegalArgumentException e) {
            String reason = e instanceof JsonProcessingException json ? json.getOriginalMessage() : e.getMessage();
            throw file.error(ErrorKind.FILE, "it is not a valid part of a Delta log: " + reason, e);
        }
        return List.copyOf(actions);
    }

    private void readLines(StoredFile file, Consumer<Action> keep) throws IOException {
        try (var text = new FileStream(tables.storage().open(file));
                MappingIterator<Action> lines = JSON.readerFor(Action.class).readValues(text)) {
            while (lines.hasNextValue()) {
                keep.accept(
                        Optional.ofNullable(lines.nextValue()).orElseThrow(() -> new IOException("a line is null")));
            }
        }
    }

    /** A row becomes the JSON that it would be in a commit, so that both are read by the same records. */
    private void readRows(StoredFile file, Consumer<Action> keep) {
        Table checkpoint = tables.plain(file);
        List<Field> fields = checkpoint.fields();
        List<Integer> wanted = IntStream.range(0, fields.size())
                .filter(field -> CHECKPOINT_COLUMNS.contains(fields.get(field).name()))
                .boxed()
                .toList();
        RowByRow.forEach(checkpoint, wanted, row -> {
            for (int i = 0; i < row.size(); i++) {
                Object value = untyped(row.get(i));
                if (value != null) {
                    keep.accept(
                            JSON.convertValue(Map.of(fields.get(wanted.get(i)).name(), value), Action.class));
                }
            }
        });
    }

    private static @Nullable Object untyped(Scalar value) {
        if (value.isNull()) {
            return null;
        }
        return value.type().isNested() ? value.toCollection(DeltaFolder::untyped) : TextForms.format(value);
    }

    SheafException corrupt(String reason) {
        return failure(ErrorKind.FILE, reason);
    }

    SheafException unsupported(String feature) {
        return failure(ErrorKind.UNSUPPORTED, feature + " is not supported");
    }

    private SheafException failure(ErrorKind kind, String reason) {
        return new SheafException(kind, "Cannot read the Delta table '" + location + "': " + reason);
    }
}
