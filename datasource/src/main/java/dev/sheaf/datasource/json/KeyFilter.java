package dev.sheaf.datasource.json;

import dev.sheaf.datasource.text.TextChunk;
import dev.sheaf.exec.json.JsonBytes;
import dev.sheaf.exec.stop.Checkpoint;
import java.util.Arrays;
import java.util.List;

/**
 * Takes the unwanted members out of rows before they are parsed, since Jackson spends nearly as long on a token that is
 * skipped as on one that is read. The rows must be objects or null, and valid, as a survey has found them.
 *
 * <p>For the key b, {@code [{"a": [1], "b": 2, "c": 3}, null]} becomes the series <code>{"b": 2}{}</code>.
 */
final class KeyFilter {
    /** Each key of a row is compared with them all. */
    static final int MAX_KEYS = 16;

    private final byte[][] keys;
    private final byte[] data;
    private final int length;

    /** What is kept moves to the front of the same array, and never overtakes the reading. */
    private int written;

    private KeyFilter(List<String> keys, TextChunk chunk) {
        this.keys = keys.stream().map(JsonRows::utf8).toArray(byte[][]::new);
        data = chunk.data();
        length = chunk.length();
    }

    /** Overwrites the chunk, of any layout. Positions in the result are no longer those of the file. */
    static TextChunk apply(List<String> keys, TextChunk chunk) {
        var filter = new KeyFilter(keys, chunk);
        filter.copyRows();
        return new TextChunk(chunk.offset(), chunk.data(), filter.written);
    }

    private void copyRows() {
        int rows = 0;
        for (int at = 0; at < length; ) {
            if (data[at] == '{' || data[at] == 'n') {
                Checkpoint.at(rows++);
                boolean isNull = data[at] == 'n';
                data[written++] = '{';
                at = isNull ? at + "null".length() : copyMembers(at + 1);
                data[written++] = '}';
            } else {
                at++;
            }
        }
    }

    /** Returns the end of the row. */
    private int copyMembers(int from) {
        int firstWritten = written;
        int missing = keys.length;
        int at = JsonBytes.skipBlanks(data, from, length);
        while (missing > 0 && at < length && data[at] == '"') {
            int plainEnd = JsonBytes.endOfPlainText(data, at + 1, length);
            int colon = JsonBytes.skipBlanks(data, JsonBytes.endOfString(data, plainEnd, length), length);
            int end = JsonBytes.endOfValue(data, JsonBytes.skipBlanks(data, colon + 1, length), length);
            // A key with an escape is left for the parser to judge.
            boolean hasEscape = data[plainEnd] == '\\';
            if (hasEscape || isWanted(at + 1, plainEnd)) {
                missing -= hasEscape ? 0 : 1;
                if (written > firstWritten) {
                    data[written++] = ',';
                }
                System.arraycopy(data, at, data, written, end - at);
                written += end - at;
            }
            at = JsonBytes.skipBlanks(data, end, length);
            at = data[at] == ',' ? JsonBytes.skipBlanks(data, at + 1, length) : at;
        }
        return JsonBytes.endOfNested(data, at, length);
    }

    private boolean isWanted(int from, int to) {
        for (byte[] key : keys) {
            if (key.length == to - from && Arrays.equals(key, 0, key.length, data, from, to)) {
                return true;
            }
        }
        return false;
    }
}
