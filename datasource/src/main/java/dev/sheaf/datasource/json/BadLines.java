package dev.sheaf.datasource.json;

import dev.sheaf.datasource.text.FileText;
import dev.sheaf.datasource.text.TextChunk;
import dev.sheaf.exec.json.JsonBytes;
import dev.sheaf.exec.stop.Checkpoint;
import java.util.Arrays;
import java.util.function.IntUnaryOperator;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.json.JsonFactory;

/**
 * What {@code ignore_errors} does to {@linkplain JsonLayout#LINES lines}: it overwrites with spaces each one that is not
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
    static int erase(TextChunk chunk) {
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
            int end = JsonBytes.lineEnd(data, fault, length);
            Arrays.fill(data, JsonBytes.lineStart(data, fault), end, (byte) ' ');
            fault = nextFault.applyAsInt(end);
        }
        return count;
    }

    private static int firstFault(byte[] data, int from, int to) {
        int row = JsonBytes.skipBlanks(data, from, to);
        int lineEnd = 0;
        try (JsonParser parser = STRICT.createParser(ObjectReadContext.empty(), data, from, to - from)) {
            while (parser.nextToken() != null) {
                parser.skipChildren().finishToken();
                int end = from + (int) parser.currentLocation().getByteOffset();
                lineEnd = row < lineEnd ? lineEnd : JsonBytes.lineEnd(data, row, to);
                // The parser takes the blank after a number with it.
                if (JsonBytes.skipBlanks(data, lineEnd, to) < end) {
                    return row;
                }
                row = JsonBytes.skipBlanks(data, end, to);
            }
            return -1;
        } catch (JacksonException _) {
            return row;
        }
    }
}
