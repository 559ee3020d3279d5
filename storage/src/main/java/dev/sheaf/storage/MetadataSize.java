package dev.sheaf.storage;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.exec.type.Field;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;

/** The most metadata that is parsed at once: a footer, an index, a header. It becomes objects outside the memory budget. */
public final class MetadataSize {
    /** As objects, metadata is some ten times larger, and at worst thirty. */
    private static final int HEAP_PARTS = 40;

    public static final int MAX_BYTES = Math.clamp(Runtime.getRuntime().maxMemory() / HEAP_PARTS, 1, 100 << 20);

    /** The full capacity of one cache of metadata. */
    public static final long CACHE_BYTES = 64 << 20;

    /** About what a file's path, its version and its entries in caches and tables take on the heap. */
    public static final int FILE_BYTES = 600;

    /** About what the objects that describe one column of a schema take, at any depth. */
    private static final int COLUMN_BYTES = 350;

    private MetadataSize() {}

    /** About what a schema holds on the heap for one of its columns. */
    public static long ofColumn(Field column) {
        return COLUMN_BYTES
                + column.name().length()
                + column.type().children().stream()
                        .mapToLong(MetadataSize::ofColumn)
                        .sum();
    }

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

    /** Adds up what one table keeps of its files, and refuses the table before that fills the heap. For one thread. */
    public static final class OfTable {
        private static final int HEAP_PARTS = 4;
        private static final long LIMIT = Runtime.getRuntime().maxMemory() / HEAP_PARTS;

        private final Set<Object> schemas = Collections.newSetFromMap(new IdentityHashMap<>());
        private long bytes;

        /** A {@code schema} that several files share counts once. */
        public void add(StoredFile file, long ownBytes, Object schema, long schemaBytes) {
            bytes += ownBytes + (schemas.add(schema) ? schemaBytes : 0);
            if (bytes > LIMIT) {
                throw file.error(
                        ErrorKind.RESOURCE,
                        "the metadata of the table's files up to this one is over the limit of " + LIMIT + " bytes, 1/"
                                + HEAP_PARTS + " of the heap: read fewer files at once",
                        null);
            }
        }

        public long bytes() {
            return bytes;
        }
    }
}
