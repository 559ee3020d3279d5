package dev.sheaf.datasource.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.storage.FileErrors;
import dev.sheaf.storage.FileInput;
import dev.sheaf.storage.FileStream;
import dev.sheaf.storage.Storage;
import dev.sheaf.storage.StoredFile;
import java.io.EOFException;
import java.io.IOException;
import java.util.Arrays;
import java.util.Objects;
import java.util.zip.GZIPInputStream;

/** Walks the rows of a file: objects one after another, or those of one array. Errors name the file and the line. */
final class JsonRows {
    /** Arrow Dataset splits its input into blocks of this size, and cannot always read a longer line. */
    static final int MAX_LINE_BYTES = 1 << 20;

    private static final int MAX_DEPTH = 60;
    private static final int BUFFER_BYTES = 1 << 16;
    private static final byte[] GZIP_MAGIC = {0x1F, (byte) 0x8B};

    /** Python writes NaN and Infinity. */
    static final JsonFactory JSON = JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
            .streamReadConstraints(
                    StreamReadConstraints.builder().maxNestingDepth(MAX_DEPTH).build())
            .build();

    interface Visitor {
        /** Consumes the object that starts at the parser's current token. */
        void visit(JsonParser parser) throws IOException;
    }

    /** @param isPlain whether the text is what Arrow Dataset reads: UTF-8 with one object on each line, and no more */
    record Walk(long rows, boolean isPlain) {}

    private JsonRows() {}

    static Walk walk(Storage storage, StoredFile file, Visitor visitor) {
        try (FileInput input = storage.open(file);
                var text = new RowMeter(
                        isGzip(input)
                                ? new GZIPInputStream(new FileStream(input), BUFFER_BYTES)
                                : new FileStream(input),
                        file);
                JsonParser parser = JSON.createParser(text)) {
            try {
                // Arrow Dataset goes by a file's name to decompress it.
                boolean isNamedRight = isGzip(input) == file.path().endsWith(".gz");
                Walk walk = walk(file, parser, row -> {
                    text.startRow();
                    visitor.visit(row);
                });
                return new Walk(walk.rows(), walk.isPlain() && isNamedRight);
            } catch (JsonProcessingException e) {
                JsonLocation where = Objects.requireNonNullElse(e.getLocation(), parser.currentLocation());
                String reason = e.getOriginalMessage()
                        .replaceFirst("(?s)\\s*(\\(start marker|\\(for \\w+ starting|\n|\\(not recognized as).*", "");
                throw file.error(ErrorKind.DATA, "line " + where.getLineNr() + " is not valid JSON: " + reason, e);
            }
        } catch (EOFException e) {
            throw file.error(ErrorKind.FILE, "the gzip data ends early, so the file is incomplete", e);
        } catch (IOException e) {
            throw file.error(ErrorKind.FILE, FileErrors.reason(e), e);
        }
    }

    private static boolean isOneShortLine(JsonLocation start, JsonLocation end) {
        return end.getLineNr() == start.getLineNr() && end.getByteOffset() - start.getByteOffset() < MAX_LINE_BYTES;
    }

    private static boolean isGzip(FileInput input) {
        return input.file().size() >= GZIP_MAGIC.length && Arrays.equals(input.read(0, GZIP_MAGIC.length), GZIP_MAGIC);
    }

    private static Walk walk(StoredFile file, JsonParser parser, Visitor visitor) throws IOException {
        JsonToken token = parser.nextToken();
        // A byte order mark, another encoding or an array moves the first object.
        boolean isPlain =
                token == JsonToken.START_OBJECT && parser.currentTokenLocation().getByteOffset() == 0;
        boolean isArray = token == JsonToken.START_ARRAY;
        long rows = 0;
        int lastLine = 0;
        for (token = isArray ? parser.nextToken() : token;
                token == JsonToken.START_OBJECT;
                token = parser.nextToken()) {
            Checkpoint.tick();
            JsonLocation start = parser.currentTokenLocation();
            visitor.visit(parser);
            isPlain &= start.getLineNr() > lastLine && isOneShortLine(start, parser.currentLocation());
            lastLine = start.getLineNr();
            rows++;
        }
        if ((isArray && token == JsonToken.END_ARRAY ? parser.nextToken() : token) != null) {
            throw file.error(
                    ErrorKind.DATA,
                    "line " + parser.currentTokenLocation().getLineNr()
                            + " has a value that is no row: a file must be a series of JSON objects, or one array of them",
                    null);
        }
        // Arrow Dataset lists the keys of a last line that is unended and in its first block, but reads them as NULL.
        JsonLocation end = parser.currentLocation();
        return new Walk(rows, isPlain && (end.getLineNr() > lastLine || end.getByteOffset() > 2 * MAX_LINE_BYTES));
    }
}
