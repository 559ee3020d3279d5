package dev.sheaf.exec.limit;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;

/** How long a value may be where it is held in Java's strings and objects, which the memory budget does not see. */
public final class TextLength {
    /** {@code BigDecimal} takes quadratic time over digits, and no type keeps more than a few hundred. */
    public static final int MAX_NUMBER_CHARACTERS = 2000;

    /** A function may hold several copies, at up to four bytes for a character. */
    private static final int HEAP_PARTS = 32;

    public static final long MAX_BYTES = Math.min(Runtime.getRuntime().maxMemory() / HEAP_PARTS, 256 << 20);

    /** The limit, for a message. */
    public static final String LIMIT = MAX_BYTES + " bytes, the lesser of 256 MiB and 1/" + HEAP_PARTS + " of the heap";

    private TextLength() {}

    public static void check(long length) {
        if (length > MAX_BYTES) {
            throw new SheafException(
                    ErrorKind.RESOURCE, "The text is too long for this function: the limit is " + LIMIT);
        }
    }
}
