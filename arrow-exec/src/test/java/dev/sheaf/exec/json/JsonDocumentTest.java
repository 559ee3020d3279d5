package dev.sheaf.exec.json;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.vector.BytesVector;
import java.nio.charset.StandardCharsets;
import java.util.Random;
import org.junit.jupiter.api.Test;

class JsonDocumentTest {
    private static final String SOUND =
            "{\"a\": [1, -2.50e3, 0.5, 10.25, {}, [ ]], \"b\\n\" :{\"c\":\"d\\u00e9\",\"e\":null}, \"f\": true, \"g\": NaN}";
    private static final String MARKS = "{}[]\",:.-+e0129 \\\nun";

    private final MemoryReservation memory = MemoryReservation.unbudgeted();

    /** The file reader's tests hold the cursor to Jackson. The text lies between others, as it does in a vector. */
    @Test
    void itAcceptsWhatTheCursorDoesAndKeepsItsMeaning() {
        var random = new Random(1);
        var document = new JsonDocument(memory);
        int accepted = 0;
        for (int trial = 0; trial < 20_000; trial++) {
            String text = damaged(random);
            byte[] data = ("[\"" + text + "1\"]}]}]}]}").getBytes(StandardCharsets.UTF_8);
            boolean isSound = document.tryRead(data, 2, text.length()) == null;
            assertThat(isSound).as(text).isEqualTo(cursorAccepts(data, 2, 2 + text.length()));
            if (isSound) {
                accepted++;
                byte[] compact = written(document);
                var stored = new BytesVector(1, memory);
                document.store(stored, 0);
                assertThat(written(document.load(stored, 0))).as(text).isEqualTo(compact);
                assertThat(written(document.read(compact, 0, compact.length)))
                        .as(text)
                        .isEqualTo(compact);
            }
        }
        assertThat(accepted).isGreaterThan(1000);
    }

    private byte[] written(JsonDocument document) {
        return new JsonWriter(memory).value(document, JsonDocument.ROOT).finish();
    }

    private static String damaged(Random random) {
        var text = new StringBuilder(SOUND);
        for (int edits = 1 + random.nextInt(2); edits > 0; edits--) {
            int at = random.nextInt(text.length());
            String mark = random.nextBoolean() ? "" : "" + MARKS.charAt(random.nextInt(MARKS.length()));
            text.replace(at, at + random.nextInt(2), mark);
        }
        int from = random.nextInt(8) == 0 ? random.nextInt(text.length()) : 0;
        return random.nextInt(4) == 0 ? text.substring(from, random.nextInt(from, text.length())) : text.toString();
    }

    private static boolean cursorAccepts(byte[] data, int from, int to) {
        try {
            JsonCursor cursor = new JsonCursor().open(data, from, to);
            pass(cursor);
            return cursor.isAtEnd();
        } catch (JsonCursor.Malformed _) {
            return false;
        }
    }

    private static void pass(JsonCursor cursor) {
        JsonCursor.Start start = cursor.readValue();
        while (start == JsonCursor.Start.ARRAY && cursor.hasMore(']')) {
            pass(cursor);
        }
        while (start == JsonCursor.Start.OBJECT && cursor.hasMore('}')) {
            cursor.readKey();
            pass(cursor);
        }
    }
}
