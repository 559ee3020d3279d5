package dev.sheaf.datasource.arrow;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import java.io.IOException;
import java.util.BitSet;
import java.util.function.IntUnaryOperator;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;

/** Some consecutive rows of a table, which one worker reads from an {@link ArrowReader}. */
@FunctionalInterface
public interface ArrowPart {
    /**
     * Called at most once in each pass, on any thread. The scan closes the reader.
     *
     * @param fields those of the table that the scan will ask for
     * @param allocator charged to the query, and closed after the reader
     */
    ArrowReader open(BitSet fields, BufferAllocator allocator) throws IOException;

    /** Where the reader opened for {@code fields} has each of them, or -1 if it is NULL throughout this part. */
    default IntUnaryOperator columns(BitSet fields) {
        return IntUnaryOperator.identity();
    }

    /** The error to report for one that came from opening, reading or converting this part of {@code table}. */
    default SheafException explain(String table, Exception failure) {
        return failure instanceof SheafException known
                ? known
                : new SheafException(
                        ErrorKind.DATA, "Cannot read the Arrow data of " + table + ": " + failure, failure);
    }
}
