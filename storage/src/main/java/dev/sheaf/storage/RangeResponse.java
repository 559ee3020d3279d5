package dev.sheaf.storage;

import java.io.IOException;
import java.io.InputStream;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Checks what a server sends for a range. Any server or proxy may ignore {@code Range} and {@code If-Match}. */
public final class RangeResponse {
    private static final Pattern CONTENT_RANGE = Pattern.compile("bytes (\\d{1,18})-\\d+/(\\d{1,18})");

    private RangeResponse() {}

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
     * Moves {@code body} on to byte {@code from} of the file.
     *
     * @param version as the response states it
     * @param contentRange null if the body is the whole file
     */
    public static void seek(
            InputStream body, ObjectStore.Entry wanted, long from, String version, @Nullable String contentRange)
            throws IOException {
        if (!wanted.version().isEmpty() && !wanted.version().equals(version)) {
            throw Refusal.changed();
        }
        long start = 0;
        if (contentRange != null) {
            Matcher range = CONTENT_RANGE.matcher(contentRange);
            if (!range.matches() || Long.parseLong(range.group(1)) > from) {
                throw new Refusal("the server sent another range than the one that was asked for");
            }
            if (Long.parseLong(range.group(2)) != wanted.size()) {
                throw Refusal.changed();
            }
            start = Long.parseLong(range.group(1));
        }
        body.skipNBytes(from - start);
    }
}
