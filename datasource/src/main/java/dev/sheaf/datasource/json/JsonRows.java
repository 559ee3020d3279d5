package dev.sheaf.datasource.json;

import dev.sheaf.datasource.text.BadRow;
import dev.sheaf.datasource.text.TextChunk;
import dev.sheaf.exec.json.JsonBytes;
import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.exec.time.TimeZone;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.TokenStreamFactory;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonReadFeature;

/** The tokens of a run of whole rows, which are either a series of values or one array. Belongs to one thread. */
final class JsonRows implements AutoCloseable {
    static final int MAX_DEPTH = 60;

    /** Python writes NaN and Infinity. The length of a row bounds that of its strings. */
    static final JsonFactory JSON = JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .enable(StreamReadFeature.USE_FAST_DOUBLE_PARSER)
            .disable(TokenStreamFactory.Feature.CHARSET_DETECTION)
            .disable(TokenStreamFactory.Feature.INTERN_PROPERTY_NAMES)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(MAX_DEPTH)
                    .maxStringLength(Integer.MAX_VALUE)
                    .build())
            .build();

    private final TextChunk chunk;
    private final JsonParser parser;
    private final TimeZone zone;
    private final int rowDepth;
    private int rowStart;
    private int steps;

    private byte[] text = {};
    private int textStart;
    private int textEnd;

    /** For a pass that converts no values. */
    JsonRows(TextChunk chunk, JsonLayout layout) {
        this(chunk, layout, TimeZone.UTC);
    }

    JsonRows(TextChunk chunk, JsonLayout layout, TimeZone zone) {
        this.zone = zone;
        this.chunk = chunk;
        parser = JSON.createParser(ObjectReadContext.empty(), chunk.data(), 0, chunk.length());
        rowDepth = layout == JsonLayout.ARRAY ? 1 : 0;
        if (layout == JsonLayout.ARRAY) {
            // A split starts at the array's bracket, or at the comma where the one before it was cut off.
            chunk.data()[0] = '[';
            parser.nextToken();
        }
    }

    /** That of a TIMESTAMPTZ which is written without one. */
    TimeZone zone() {
        return zone;
    }

    JsonParser parser() {
        return parser;
    }

    /** Moves to the first token of the next row. */
    boolean next() {
        rowStart = -1;
        if (rowDepth > 0 && isOnlyBlankLeft()) {
            return false;
        }
        JsonToken token = nextToken();
        if (token == JsonToken.END_ARRAY && !isOnlyBlankLeft()) {
            throw fault("text follows the array of rows. If each line is a row, give format = 'newline_delimited'");
        }
        if (token == null || token == JsonToken.END_ARRAY) {
            return false;
        }
        rowStart = tokenStart();
        return true;
    }

    /** Goes over the rest of the rows, and returns null if they are valid JSON. */
    @Nullable
    BadRow firstFault() {
        try {
            while (next()) {
                skipValue();
            }
            return null;
        } catch (JacksonException e) {
            return fault(e);
        } catch (BadRow row) {
            return row;
        }
    }

    private boolean isOnlyBlankLeft() {
        parser.finishToken();
        int position = (int) parser.currentLocation().getByteOffset();
        return JsonBytes.skipBlanks(chunk.data(), position, chunk.length()) == chunk.length();
    }

    /** Passes a checkpoint now and then, since one row may be a whole file. */
    @Nullable
    JsonToken nextToken() {
        Checkpoint.at(steps++);
        return parser.nextToken();
    }

    /** Moves from the first token of a value to its last. */
    void skipValue() {
        if (parser.currentToken().isStructStart()) {
            leaveTo(parser.streamReadContext().getNestingDepth() - 1);
        }
    }

    /** Moves from anywhere in a row to its last token, or to that of its current member if {@code staysInRow}. */
    void abandonValue(boolean staysInRow) {
        leaveTo(rowDepth + (staysInRow ? 1 : 0));
    }

    private void leaveTo(int depth) {
        while (parser.streamReadContext().getNestingDepth() > depth) {
            nextToken();
        }
    }

    /**
     * Points {@link #text} at the current value in UTF-8: a string as itself, and anything else as its JSON. That moves
     * to its last token.
     */
    void readText() {
        JsonToken token = parser.currentToken();
        if (token == JsonToken.VALUE_STRING) {
            readString();
        } else if (token.isStructStart()) {
            readJson();
        } else {
            text = chunk.data();
            textStart = tokenStart();
            textEnd = textStart + parser.getStringLength();
        }
    }

    byte[] text() {
        return text;
    }

    int textStart() {
        return textStart;
    }

    int textEnd() {
        return textEnd;
    }

    /** A string without escapes already is its UTF-8, so Jackson need not decode it. */
    private void readString() {
        byte[] data = chunk.data();
        int start = tokenStart() + 1;
        int end = JsonBytes.endOfPlainText(data, start, chunk.length());
        if (end < chunk.length() && data[end] == '"') {
            point(data, start, end);
        } else {
            byte[] decoded = utf8(parser.getString());
            point(decoded, 0, decoded.length);
        }
    }

    /** As {@link #readText}, but a string keeps its quotes. */
    void readJson() {
        var json = new ByteArrayOutputStream();
        try (JsonGenerator generator = JSON.createGenerator(ObjectWriteContext.empty(), json)) {
            copyToken(generator);
            while (!generator.streamWriteContext().inRoot()) {
                nextToken();
                copyToken(generator);
            }
        }
        point(json.toByteArray(), 0, json.size());
    }

    /** A number keeps its spelling, and so all of its digits. */
    private void copyToken(JsonGenerator target) {
        if (parser.currentToken().isNumeric()) {
            target.writeNumber(parser.getString());
        } else {
            target.copyCurrentEvent(parser);
        }
    }

    private void point(byte[] bytes, int start, int end) {
        text = bytes;
        textStart = start;
        textEnd = end;
    }

    /** An escape can spell half of a surrogate pair, as when JavaScript cuts a string. That becomes U+FFFD. */
    static byte[] utf8(String string) {
        for (int i = 0; i < string.length(); i++) {
            if (Character.isSurrogate(string.charAt(i))) {
                return string.codePoints()
                        .map(point -> Character.getType(point) == Character.SURROGATE ? '\uFFFD' : point)
                        .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
                        .toString()
                        .getBytes(StandardCharsets.UTF_8);
            }
        }
        return string.getBytes(StandardCharsets.UTF_8);
    }

    private int tokenStart() {
        return (int) parser.currentTokenLocation().getByteOffset();
    }

    /** A fault at the current token. */
    BadRow fault(String reason) {
        return new BadRow(chunk.offset() + tokenStart(), reason);
    }

    /**
     * The fault of a series lies at the start of its row, because the parser notices a cut line only on the next one. It
     * also says how much later that was, for a row of many lines.
     */
    private BadRow fault(JacksonException cause) {
        TokenStreamLocation where = Objects.requireNonNullElse(cause.getLocation(), parser.currentLocation());
        int seen = Math.clamp(where.getByteOffset(), 0, chunk.length());
        int start = rowStart < 0 || rowDepth > 0 ? seen : rowStart;
        long lines = IntStream.range(start, Math.min(seen, chunk.length() - 1))
                .filter(at -> chunk.data()[at] == '\n')
                .count();
        String reason = cause.getOriginalMessage()
                .replaceFirst(
                        "(?s)[?\\s]*(\\(start marker|\\(for \\w+ starting|\n|\\(not recognized as|, from `).*", "");
        String distance = lines == 0 ? "" : ", " + lines + (lines == 1 ? " line" : " lines") + " further down";
        return new BadRow(chunk.offset() + start, "the row is not valid JSON" + distance + ": " + reason);
    }

    @Override
    public void close() {
        parser.close();
    }
}
