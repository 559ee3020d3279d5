package dev.sheaf.datasource.json;

import dev.sheaf.datasource.text.Chunk;
import dev.sheaf.datasource.text.FileText;
import dev.sheaf.exec.stop.Checkpoint;
import java.util.Arrays;
import java.util.function.IntUnaryOperator;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.json.JsonFactory;

/**
 * What {@code ignore_errors} does to {@linkplain Layout#LINES lines}: it overwrites with spaces each one that is not
 * whole rows of valid JSON. The survey and the scan then read a sound text, so no part of a cut line reaches a type or a
 * column, and both skip the same lines.
 */
final class BadLines {
    private static final JsonFactory STRICT = JsonRows.JSON
            .rebuild()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .build();

    private BadLines() {}

    /** Returns how many there were. */
    static int erase(Chunk chunk) {
        byte[] data = chunk.data();
        int length = chunk.length();
        return erase(data, length, from -> FileText.firstInvalid(chunk, from))
                + erase(data, length, from -> firstFault(data, from, length));
    }

    /** @param nextFault gives a place in the next bad line, or -1 */
    private static int erase(byte[] data, int length, IntUnaryOperator nextFault) {
        int count = 0;
        for (int fault = nextFault.applyAsInt(0); fault >= 0; count++) {
            Checkpoint.tick();
            int end = lineEnd(data, fault, length);
            Arrays.fill(data, lineStart(data, fault), end, (byte) ' ');
            fault = nextFault.applyAsInt(end);
        }
        return count;
    }

    private static int firstFault(byte[] data, int from, int to) {
        int row = JsonRows.skipBlanks(data, from, to);
        int lineEnd = 0;
        try (JsonParser parser = STRICT.createParser(ObjectReadContext.empty(), data, from, to - from)) {
            while (parser.nextToken() != null) {
                parser.skipChildren().finishToken();
                int end = from + (int) parser.currentLocation().getByteOffset();
                lineEnd = row < lineEnd ? lineEnd : lineEnd(data, row, to);
                // The parser takes the blank after a number with it.
                if (JsonRows.skipBlanks(data, lineEnd, to) < end) {
                    return row;
                }
                row = JsonRows.skipBlanks(data, end, to);
            }
            return -1;
        } catch (JacksonException _) {
            return row;
        }
    }

    /** Just after the last line break before {@code position}, or zero. */
    static int lineStart(byte[] data, int position) {
        int at = Math.max(position, 0);
        while (at > 0 && !isLineBreak(data[at - 1])) {
            at--;
        }
        return at;
    }

    static int lineEnd(byte[] data, int from, int to) {
        int at = from;
        while (at < to && !isLineBreak(data[at])) {
            at++;
        }
        return at;
    }

    private static boolean isLineBreak(byte character) {
        return character == '\n' || character == '\r';
    }
}
