package dev.sheaf.storage;

import dev.sheaf.error.ErrorKind;

/** The most metadata that is parsed at once: a footer, an index, a header. It becomes objects outside the memory budget. */
public final class MetadataSize {
    /** As objects, metadata is some ten times larger, and at worst thirty. */
    private static final int HEAP_PARTS = 40;

    public static final int MAX_BYTES = Math.clamp(Runtime.getRuntime().maxMemory() / HEAP_PARTS, 1, 100 << 20);

    private MetadataSize() {}

    /** {@code part} names the metadata, such as "footer". */
    public static void check(StoredFile file, String part, long bytes) {
        if (bytes > MAX_BYTES) {
            throw file.error(
                    ErrorKind.RESOURCE,
                    "its " + part + " of " + bytes + " bytes is over the limit of " + MAX_BYTES
                            + ", the lesser of 100 MiB and 1/" + HEAP_PARTS + " of the heap",
                    null);
        }
    }
}
