package dev.sheaf.datasource.json;

import dev.sheaf.datasource.storage.Storage;
import dev.sheaf.datasource.storage.StoredFile;
import dev.sheaf.error.ErrorKind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.StringWriter;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.StandardOpenOption;

/**
 * Rewrites what Arrow Dataset cannot read (an array, indented objects, UTF-16, mixed types) as plain JSON Lines in a
 * temporary file. It keeps only the wanted keys, and turns mixed values into strings.
 */
final class PlainCopy {
    private final JsonGenerator output;
    private final SeekableByteChannel channel;
    private final StoredFile source;

    private PlainCopy(JsonGenerator output, SeekableByteChannel channel, StoredFile source) {
        this.output = output;
        this.channel = channel;
        this.source = source;
    }

    /** The caller deletes the copy. */
    static Path write(Storage storage, StoredFile source, Map<String, JsonShape> columns) throws IOException {
        Path path = Files.createTempFile("sheaf-", ".jsonl");
        try (SeekableByteChannel channel = Files.newByteChannel(path, StandardOpenOption.WRITE);
                JsonGenerator output = JsonRows.JSON.createGenerator(Channels.newOutputStream(channel))) {
            output.setRootValueSeparator(null);
            var copy = new PlainCopy(output, channel, source);
            JsonRows.walk(storage, source, parser -> copy.row(parser, columns));
        } catch (IOException | RuntimeException e) {
            Files.delete(path);
            throw e;
        }
        return path;
    }

    private void row(JsonParser parser, Map<String, JsonShape> columns) throws IOException {
        int line = parser.currentTokenLocation().getLineNr();
        long start = channel.position() + output.getOutputBuffered();
        object(parser, columns);
        output.writeRaw('\n');
        if (channel.position() + output.getOutputBuffered() - start > JsonRows.MAX_LINE_BYTES) {
            throw source.error(
                    ErrorKind.RESOURCE, "the columns read from the row at line " + line + " take more than 1 MiB", null);
        }
    }

    private void object(JsonParser parser, Map<String, JsonShape> members) throws IOException {
        output.writeStartObject();
        for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
            parser.nextToken();
            JsonShape shape = members.get(key);
            if (shape == null) {
                parser.skipChildren();
            } else {
                output.writeFieldName(key);
                value(parser, shape);
            }
        }
        output.writeEndObject();
    }

    private void value(JsonParser parser, JsonShape shape) throws IOException {
        JsonToken token = parser.currentToken();
        if (shape.kind() == JsonKind.MIXED && token != JsonToken.VALUE_NULL) {
            output.writeString(token.isStructStart() ? jsonText(parser) : parser.getText());
        } else if (token == JsonToken.START_OBJECT) {
            object(parser, shape.members());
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
