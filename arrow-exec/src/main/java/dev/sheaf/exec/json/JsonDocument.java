package dev.sheaf.exec.json;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.error.SqlState;
import dev.sheaf.exec.limit.TextLength;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.exec.text.Utf8;
import dev.sheaf.exec.vector.BytesVector;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One JSON text at a time, with an index that lets a search jump over what it does not want. Belongs to one worker.
 *
 * <p>The keys and values are <em>nodes</em>, numbered in the order of the text, so the value of a key is the next node:
 *
 * <pre>
 * {"a": [7, 8], "b": null}
 * 0 1   2 3 4    5   6
 * </pre>
 *
 * <p>The index has a word for each node. Its low half is where the node starts. Its high half is the node that follows an
 * array or an object, or else where the node ends, with a bit for a string that has an escape.
 */
public final class JsonDocument {
    /** Keeps whatever recurses over a document within the stack. */
    public static final int MAX_DEPTH = 1000;

    public static final int ROOT = 0;

    /** In place of a node that does not exist. */
    public static final int ABSENT = -1;

    static final int HAS_ESCAPE = Integer.MIN_VALUE;

    private static final int MAX_QUOTED_BYTES = 100;

    private final JsonIndexer indexer;

    // Positions in the index count from the start of the text, so that the two can be stored and moved.
    private byte[] text = {};
    private int textStart;
    private int textLength;
    private byte[] index = {};
    private int indexStart;

    public JsonDocument(MemoryReservation memory) {
        indexer = new JsonIndexer(memory);
    }

    /** Borrows the text, and fails unless it is one JSON value. */
    public JsonDocument read(BytesVector texts, int row) {
        return read(texts.data(), texts.starts()[row], texts.lengths()[row]);
    }

    public JsonDocument read(byte[] data, int start, int length) {
        String fault = tryRead(data, start, length);
        if (fault != null) {
            throw new SheafException(
                    SqlState.INVALID_TEXT, "'" + excerpt(data, start, start + length) + "' is not JSON: " + fault);
        }
        return this;
    }

    /** As {@link #read}, but returns what is wrong with the text, or null. A text past a limit still fails. */
    public @Nullable String tryRead(byte[] data, int start, int length) {
        TextLength.check(length);
        text = data;
        textStart = start;
        textLength = length;
        indexStart = 0;
        String fault = indexer.read(data, start, start + length);
        index = indexer.index();
        return fault;
    }

    static void requireDepth(int depth) {
        if (depth > MAX_DEPTH) {
            throw new SheafException(
                    ErrorKind.RESOURCE, "The JSON is nested too deeply: the limit is " + MAX_DEPTH + " levels");
        }
    }

    /** Stores the text that was read together with its index, for {@link #load}. */
    public void store(BytesVector target, int row) {
        int indexBytes = indexer.indexBytes();
        int at = target.allocate(row, Math.addExact(Long.BYTES + textLength, indexBytes));
        Utf8.setWord(target.data(), at, textLength);
        System.arraycopy(text, textStart, target.data(), at + Long.BYTES, textLength);
        System.arraycopy(index, 0, target.data(), at + Long.BYTES + textLength, indexBytes);
    }

    /** Borrows what {@link #store} wrote. */
    public JsonDocument load(BytesVector stored, int row) {
        text = stored.data();
        textStart = stored.starts()[row] + Long.BYTES;
        textLength = (int) Utf8.word(text, textStart - Long.BYTES);
        index = text;
        indexStart = textStart + textLength;
        return this;
    }

    private long entry(int node) {
        return Utf8.word(index, indexStart + node * Long.BYTES);
    }

    private int highHalf(int node) {
        return (int) (entry(node) >>> Integer.SIZE) & ~HAS_ESCAPE;
    }

    byte[] text() {
        return text;
    }

    int start(int node) {
        return textStart + (int) entry(node);
    }

    /** Of a node that is not nested. */
    int end(int node) {
        return textStart + highHalf(node);
    }

    /** Of a string. */
    boolean hasEscape(int node) {
        return entry(node) < 0;
    }

    public boolean isObject(int node) {
        return text[start(node)] == '{';
    }

    public boolean isArray(int node) {
        return text[start(node)] == '[';
    }

    public boolean isNested(int node) {
        byte first = text[start(node)];
        return first == '{' || first == '[';
    }

    public boolean isString(int node) {
        return text[start(node)] == '"';
    }

    public boolean isNull(int node) {
        return text[start(node)] == 'n';
    }

    public boolean isBoolean(int node) {
        return isTrue(node) || text[start(node)] == 'f';
    }

    public boolean isTrue(int node) {
        return text[start(node)] == 't';
    }

    /** The node that follows this one and all that it holds. */
    private int after(int node) {
        return isNested(node) ? highHalf(node) : node + 1;
    }

    /** The first element of an array, or the value of an object's first key. Otherwise {@link #ABSENT}. */
    public int first(int node) {
        return after(node) == node + 1 ? ABSENT : node + (isObject(node) ? 2 : 1);
    }

    /** The value that follows {@code child} in {@code parent}, or {@link #ABSENT}. */
    public int next(int parent, int child) {
        Checkpoint.at(child);
        int next = after(child);
        return next == highHalf(parent) ? ABSENT : next + (isObject(parent) ? 1 : 0);
    }

    /** How many elements or keys the node has. */
    public int size(int node) {
        int size = 0;
        for (int child = first(node); child != ABSENT; child = next(node, child)) {
            size++;
        }
        return size;
    }

    /** The element at a position from 0, which counts from the end if it is negative, or {@link #ABSENT}. */
    public int element(int node, long position) {
        long steps = position < 0 ? size(node) + position : position;
        int child = isArray(node) && steps >= 0 ? first(node) : ABSENT;
        for (; child != ABSENT && steps > 0; steps--) {
            child = next(node, child);
        }
        return child;
    }

    /** The value of the first key that is spelled so, or {@link #ABSENT}. */
    public int member(int node, byte[] key) {
        int end = isObject(node) ? highHalf(node) : node;
        for (int at = node + 1; at < end; at = after(at + 1)) {
            if (spells(at, key)) {
                return at + 1;
            }
        }
        return ABSENT;
    }

    private boolean spells(int string, byte[] expected) {
        if (hasEscape(string)) {
            return Arrays.equals(bytes(string), expected);
        }
        int start = start(string) + 1;
        return end(string) - 1 - start == expected.length
                && Arrays.equals(text, start, start + expected.length, expected, 0, expected.length);
    }

    /** An object's values by key, in order. Of a repeated key the first counts. Any other node has none. */
    public Map<String, Integer> members(int node) {
        var members = new LinkedHashMap<String, Integer>();
        for (int child = isObject(node) ? first(node) : ABSENT; child != ABSENT; child = next(node, child)) {
            members.putIfAbsent(key(child), child);
        }
        return members;
    }

    /** The key of a value in an object. */
    public String key(int value) {
        return string(value - 1);
    }

    /** A string's text, or the spelling of a number or a word. */
    public String string(int node) {
        return new String(bytes(node), StandardCharsets.UTF_8);
    }

    /** As {@link #string}, in UTF-8. */
    public byte[] bytes(int node) {
        int quote = isString(node) ? 1 : 0;
        return quote > 0 && hasEscape(node)
                ? JsonBytes.unescape(text, start(node) + 1, end(node) - 1)
                : Arrays.copyOfRange(text, start(node) + quote, end(node) - quote);
    }

    /** Stores what {@link #bytes} gives. */
    public void copyBytes(int node, BytesVector target, int position) {
        int quote = isString(node) ? 1 : 0;
        if (quote > 0 && hasEscape(node)) {
            target.set(position, bytes(node));
        } else {
            target.set(position, text, start(node) + quote, end(node) - start(node) - 2 * quote);
        }
    }

    /** The beginning of a value as it is written, for a message. */
    public String excerpt(int node) {
        return excerpt(text, start(node), JsonBytes.endOfValue(text, start(node), textStart + textLength));
    }

    private static String excerpt(byte[] data, int from, int to) {
        String shown = new String(data, from, Math.min(to - from, MAX_QUOTED_BYTES), StandardCharsets.UTF_8);
        return shown.replace("\n", "\\n") + (to - from > MAX_QUOTED_BYTES ? "..." : "");
    }
}
