package dev.sheaf.datasource.parquet.decode;

import dev.sheaf.storage.FileInput;
import java.io.InputStream;
import java.nio.ByteBuffer;

/**
 * The bytes of a column chunk, read forward. Page headers, whose size is not known in advance, come as a stream out of
 * a small window. A page body that reaches beyond the window is read in one call together with the next window, so a
 * large page costs one read, tiny pages share one, and no byte is read twice. While small pages are taken one after
 * another, the window widens to hold several.
 */
final class ChunkInput extends InputStream {
    private static final int WINDOW_BYTES = 4096;
    private static final int WIDEST_WINDOW_BYTES = 128 << 10;

    /** Pages taken in a row, after which the next ones are likely to be wanted too. */
    private static final int STREAK = 8;

    private final FileInput file;
    private final long end;
    private final PageBuffer stored;
    private final PageBuffer windowBuffer;
    private byte[] window;

    /** The window's bytes from {@code next} to {@code filled} are the file's bytes from {@code position}. */
    private int next;

    private int filled;
    private long position;
    private long readAheadEnd;
    private int pagesInARow;

    ChunkInput(FileInput file, long start, long end, PageBuffer windowBuffer, PageBuffer stored) {
        this.file = file;
        this.end = end;
        this.stored = stored;
        this.windowBuffer = windowBuffer;
        window = windowBuffer.array(WINDOW_BYTES);
        position = start;
        readAheadEnd = end;
    }

    long position() {
        return position;
    }

    long remaining() {
        return end - position;
    }

    /** Reads nothing from {@code offset} on until it is needed. */
    void limitReadAhead(long offset) {
        readAheadEnd = Math.min(offset, end);
    }

    /** Moves {@code length} bytes on without reading them. */
    void pass(long length) {
        pagesInARow = length == 0 ? pagesInARow : 0;
        advance(length);
    }

    private void advance(long length) {
        checkRemaining(length);
        next += (int) Math.min(length, filled - next);
        position += length;
    }

    /** The next {@code length} bytes, valid until the worker reads again from any chunk. */
    ByteBuffer take(int length) {
        checkRemaining(length);
        pagesInARow++;
        int buffered = filled - next;
        if (length <= buffered) {
            ByteBuffer body = ByteBuffer.wrap(window, next, length);
            advance(length);
            return body;
        }
        int ahead = pagesInARow > STREAK && length < WIDEST_WINDOW_BYTES / 4
                ? (int) Math.min(remaining() - length, Math.min((long) pagesInARow * length / 2, WIDEST_WINDOW_BYTES))
                : Math.clamp(readAheadEnd - position - length, 0, WINDOW_BYTES);
        ByteBuffer body = stored.buffer((long) length + ahead).put(window, next, buffered);
        file.read(position + buffered, body);
        window = windowBuffer.array(Math.max(ahead, WINDOW_BYTES));
        body.get(length, window, 0, ahead);
        next = 0;
        filled = ahead;
        position += length;
        return body.position(0).limit(length);
    }

    @Override
    public int read() {
        if (!fill()) {
            return -1;
        }
        position++;
        return window[next++] & 0xFF;
    }

    @Override
    public int read(byte[] target, int offset, int length) {
        if (length == 0) {
            return 0;
        }
        if (!fill()) {
            return -1;
        }
        int count = Math.min(length, filled - next);
        System.arraycopy(window, next, target, offset, count);
        advance(count);
        return count;
    }

    /** Returns false at the end of the chunk. */
    private boolean fill() {
        if (next == filled && position < end) {
            refill();
        }
        return next < filled;
    }

    private void refill() {
        int length = (int) Math.min(WINDOW_BYTES, (position < readAheadEnd ? readAheadEnd : end) - position);
        file.read(position, ByteBuffer.wrap(window, 0, length));
        next = 0;
        filled = length;
    }

    private void checkRemaining(long length) {
        if (length < 0 || length > remaining()) {
            throw PageException.corrupt("a page lies outside its chunk");
        }
    }
}
