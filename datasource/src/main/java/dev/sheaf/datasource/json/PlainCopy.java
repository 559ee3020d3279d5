package dev.sheaf.datasource.json;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.storage.Storage;
import dev.sheaf.storage.StoredFile;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Rewrites what Arrow Dataset cannot read (an array, indented objects, UTF-16, mixed types, late keys) as plain JSON Lines in a
 * temporary file. It keeps only the wanted keys, puts all of them in the first row, and turns mixed values into strings.
 */
final class PlainCopy {
    private final ByteArrayOutputStream buffer = new ByteArrayOutputStream();
    private final JsonGenerator output;
    private final OutputStream target;
    private final StoredFile source;
    private final Map<String, JsonShape> columns;
    private final Set<String> unannounced;

    private PlainCopy(OutputStream target, StoredFile source, Map<String, JsonShape> columns) throws IOException {
        this.columns = columns;
        unannounced = new LinkedHashSet<>(columns.keySet());
        output = JsonRows.JSON.createGenerator(buffer).setRootValueSeparator(null);
        this.target = target;
        this.source = source;
    }

    /** The caller deletes the copy. */
    static Path write(Storage storage, StoredFile source, Map<String, JsonShape> columns) throws IOException {
        Path path = Files.createTempFile("sheaf-", ".jsonl");
        try (OutputStream target = new BufferedOutputStream(Files.newOutputStream(path))) {
            JsonRows.walk(storage, source, new PlainCopy(target, source, columns)::row);
        } catch (IOException | RuntimeException e) {
            Files.delete(path);
            throw e;
        }
        return path;
    }

    private void row(JsonParser parser) throws IOException {
        int line = parser.currentTokenLocation().getLineNr();
        output.writeStartObject();
        members(parser, columns, unannounced::remove);
        for (String key : unannounced) {
            output.writeNullField(key);
        }
        unannounced.clear();
        output.writeEndObject();
        output.writeRaw('\n');
        output.flush();
        if (buffer.size() > JsonRows.MAX_LINE_BYTES) {
            throw source.error(
                    ErrorKind.RESOURCE,
                    "the columns read from the row at line " + line + " take more than 1 MiB",
                    null);
        }
        buffer.writeTo(target);
        buffer.reset();
    }

    private void members(JsonParser parser, Map<String, JsonShape> members, Consumer<String> onKey) throws IOException {
        for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
            parser.nextToken();
            JsonShape shape = members.get(key);
            if (shape == null) {
                parser.skipChildren();
            } else {
                output.writeFieldName(key);
                value(parser, shape);
                onKey.accept(key);
            }
        }
    }

    private void value(JsonParser parser, JsonShape shape) throws IOException {
        JsonToken token = parser.currentToken();
        if (shape.kind() == JsonKind.MIXED && token != JsonToken.VALUE_NULL) {
            output.writeString(token.isStructStart() ? jsonText(parser) : parser.getText());
        } else if (token == JsonToken.START_OBJECT) {
            output.writeStartObject();
            members(parser, shape.members(), _ -> {});
            output.writeEndObject();
        } else if (token == JsonToken.START_ARRAY) {
            output.writeStartArray();
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                value(parser, shape.element());
            }
            output.writeEndArray();
        } else {
            copyToken(parser, output);
        }
    }

    private static String jsonText(JsonParser parser) throws IOException {
        var text = new StringWriter();
        try (JsonGenerator generator = JsonRows.JSON.createGenerator(text)) {
            copyToken(parser, generator);
            while (!generator.getOutputContext().inRoot()) {
                parser.nextToken();
                copyToken(parser, generator);
            }
        }
        return text.toString();
    }

    /** A number keeps its spelling, and so all of its digits. */
    private static void copyToken(JsonParser parser, JsonGenerator target) throws IOException {
        if (parser.currentToken().isNumeric()) {
            target.writeNumber(parser.getText());
        } else {
            target.copyCurrentEvent(parser);
        }
    }
}
