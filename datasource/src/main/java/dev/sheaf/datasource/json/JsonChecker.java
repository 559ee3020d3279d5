package dev.sheaf.datasource.json;

import dev.sheaf.datasource.text.BadRow;
import dev.sheaf.datasource.text.TextChunk;
import dev.sheaf.exec.json.JsonCursor;
import dev.sheaf.exec.json.JsonCursor.Start;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Goes over a run of whole rows for the survey. It must accept only what {@link JsonRows} does, so it holds them to
 * Jackson's limits, and Jackson words every fault. Belongs to one thread.
 */
final class JsonChecker {
    /** Keys and numbers of up to this many bytes are well within Jackson's limits. */
    private static final int USUAL_LENGTH = 500;

    private final TextChunk chunk;
    private final JsonLayout layout;
    private final JsonCursor cursor = new JsonCursor();
    private boolean isSound;

    JsonChecker(TextChunk chunk, JsonLayout layout) {
        this.chunk = chunk;
        this.layout = layout;
        cursor.open(chunk.data(), 0, chunk.length());
        if (layout == JsonLayout.ARRAY) {
            cursor.enter();
        }
    }

    JsonCursor cursor() {
        return cursor;
    }

    /** Has {@code reader} go over each row, and returns how many there are. */
    int readRows(Runnable reader) {
        int count = 0;
        try {
            for (; nextRow(); count++) {
                reader.run();
            }
            return count;
        } catch (JsonCursor.Malformed _) {
            throw syntaxFault();
        }
    }

    private boolean nextRow() {
        if (cursor.isAtEnd()) {
            return false;
        }
        if (layout != JsonLayout.ARRAY || cursor.hasMore(']')) {
            return true;
        }
        cursor.requireEnd();
        return false;
    }

    /** After the last row: whether they belong to an array that goes on beyond this chunk. */
    boolean isArrayOpen() {
        return cursor.depth() > 0;
    }

    boolean hasMore(char closing) {
        return cursor.hasMore(closing);
    }

    String readKey() {
        String key = cursor.readKey();
        if (cursor.position() - cursor.start() > USUAL_LENGTH) {
            requireSound();
        }
        return key;
    }

    Start readValue() {
        Start start = cursor.readValue();
        boolean isLongNumber = start == Start.NUMBER && cursor.position() - cursor.start() > USUAL_LENGTH;
        if (isLongNumber || cursor.depth() > JsonRows.MAX_DEPTH) {
            requireSound();
        }
        return start;
    }

    /** Lets Jackson judge the chunk, once. */
    private void requireSound() {
        BadRow fault = isSound ? null : firstFault();
        if (fault != null) {
            throw fault;
        }
        isSound = true;
    }

    private BadRow syntaxFault() {
        return Objects.requireNonNullElseGet(firstFault(), () -> fault("the row is not valid JSON"));
    }

    private @Nullable BadRow firstFault() {
        try (var rows = new JsonRows(chunk, layout)) {
            return rows.firstFault();
        }
    }

    /** A fault at the last key or value. */
    BadRow fault(String reason) {
        return new BadRow(chunk.offset() + cursor.start(), reason);
    }
}
