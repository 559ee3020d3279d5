package dev.sheaf.storage;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The body that a server sends for a range. Any server or proxy may ignore {@code Range} and {@code If-Match}, and the
 * JDK ends a body quietly if the connection closes before the stated length.
 */
public final class RangeResponse extends InputStream {
    public static final int NOT_SATISFIABLE = 416;

    private static final Pattern CONTENT_RANGE = Pattern.compile("bytes (\\d{1,18})-\\d+/(\\d{1,18})");

    private final InputStream body;
    private final Runnable hangUp;
    private long missing;

    /** {@code length} is negative if it is not stated. {@code hangUp} drops the connection without reading on. */
    public RangeResponse(InputStream body, long length, Runnable hangUp) {
        this.body = body;
        this.missing = length;
        this.hangUp = hangUp;
    }

    public static String header(long from, long to) {
        return "bytes=" + from + "-" + (to - 1);
    }

    /** Whether a status says that the same request may succeed later. */
    public static boolean isTemporary(int status) {
        return status == 408 || status == 429 || (status >= 500 && status != 501 && status != 505);
    }

    /** The size of the whole file, or -1 if the header does not give it. */
    static long size(@Nullable String contentRange) {
        Matcher range = CONTENT_RANGE.matcher(String.valueOf(contentRange));
        return range.matches() ? Long.parseLong(range.group(2)) : -1;
    }

    /**
     * Moves on to byte {@code from} of the file, or closes and fails.
     *
     * @param version as the response states it
     * @param contentRange null if the body is the whole file
     */
    public InputStream seek(ObjectStore.Entry wanted, long from, String version, @Nullable String contentRange)
            throws IOException {
        try {
            if (!wanted.version().isEmpty() && !wanted.version().equals(version)) {
                throw Refusal.changed();
            }
            skipNBytes(contentRange == null ? from : from - start(contentRange, wanted.size(), from));
            return this;
        } catch (IOException | RuntimeException e) {
            hangUp.run();
            throw e;
        }
    }

    private static long start(String contentRange, long size, long latest) throws Refusal {
        Matcher range = CONTENT_RANGE.matcher(contentRange);
        if (!range.matches() || Long.parseLong(range.group(1)) > latest) {
            throw new Refusal("the server sent another range than the one that was asked for");
        }
        if (Long.parseLong(range.group(2)) != size) {
            throw Refusal.changed();
        }
        return Long.parseLong(range.group(1));
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return readNBytes(one, 0, 1) == 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
        int count = body.read(target, offset, length);
        if (count < 0 && missing > 0) {
            throw new EOFException("the response ended " + missing + " bytes early");
        }
        missing -= Math.max(count, 0);
        return count;
    }

    @Override
    public void close() throws IOException {
        if (missing == 0) {
            body.close();
        } else {
            hangUp.run();
        }
    }
}
