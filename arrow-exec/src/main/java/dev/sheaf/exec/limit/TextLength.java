package dev.sheaf.exec.limit;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;

/**
 * The longest text that a function builds. Its result is charged to the memory budget, but the strings that it works
 * with on the way are not, and they may be several times as large.
 */
public final class TextLength {
    private static final int MEGABYTE = 1 << 20;
    private static final int HEAP_PARTS = 32;
    private static final int MAX_MEGABYTES =
            Math.clamp(Runtime.getRuntime().maxMemory() / HEAP_PARTS / MEGABYTE, 1, 256);

    private TextLength() {}

    public static int check(long length) {
        if (length > (long) MAX_MEGABYTES * MEGABYTE) {
            throw new SheafException(
                    ErrorKind.RESOURCE,
                    "The text would be too long: the limit is " + MAX_MEGABYTES + " MB, the lesser of 256 MB and 1/"
                            + HEAP_PARTS + " of the heap");
        }
        return (int) length;
    }
}
