package dev.sheaf.datasource.format;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.Field;
import dev.sheaf.logical.catalog.Table;
import dev.sheaf.storage.FileOutput;
import java.util.List;
import java.util.Map;

/** One kind of file. An instance belongs to one session, and may keep caches for it. Thread-safe. */
public interface FileFormat {
    /**
     * In lower case, the usual one first. Each works in {@code STORED AS}, in {@code COPY}'s {@code FORMAT}, and as the
     * table function {@code read_<name>}.
     */
    List<String> names();

    /** How its files' names end, in lower case and with the dot, the usual one first: {@code .csv, .csv.gz}. */
    List<String> extensions();

    /**
     * The files as one table. Unknown options are errors. Equal calls should give equal tables, so that their scans can
     * be shared. The table is a {@code ScanProvider}, and its scans start {@link FileMorsels}.
     */
    Table open(FileSet files, ReadOptions options);

    /**
     * Starts a file that is to become {@code target}.
     *
     * @param options those of {@code COPY ... TO} that concern one file, by their names in lower case
     * @param memory whose owner pays for the writer's buffers, until the writer closes
     */
    default BatchWriter create(
            FileOutput target, List<Field> fields, Map<String, String> options, MemoryReservation memory) {
        throw new SheafException(
                ErrorKind.UNSUPPORTED, "Writing the format " + names().getFirst() + " is not supported");
    }

    /** The same format and caches, for a query that may run on guessed types. */
    default FileFormat guessing(Guess guess) {
        return this;
    }

    /** Lets its caches keep this share, from 0 to 1, of their full size. */
    default void resizeCaches(double share) {}
}
