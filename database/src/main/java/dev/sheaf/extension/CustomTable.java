package dev.sheaf.extension;

import java.io.IOException;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Schema;

/**
 * A table whose rows the application supplies, anew for each scan. Several threads may call it at once. Whatever it
 * throws fails the queries that read it, and no other.
 */
public interface CustomTable {
    /** What a scan does with a filter. */
    enum Pushdown {
        /** It returns exactly the rows that pass, so Sheaf need not test them. */
        EXACT,
        /** It skips some of the rows that fail, and Sheaf drops the rest. */
        INEXACT,
        /** It does not want to see the filter. */
        UNSUPPORTED
    }

    /** Some of the rows of one scan. Partitions are read in parallel, and their order is that of the table. */
    @FunctionalInterface
    interface Partition {
        /**
         * Called at most once, on a worker. Sheaf closes the reader, even if it stops early. Columns are found by name,
         * so the reader may have more than were asked for, in any order.
         *
         * @param allocator charged to the query's memory, and closed after the reader
         */
        ArrowReader open(BufferAllocator allocator) throws IOException;
    }

    /** Called once, on registration. A column that readers give dictionary-encoded has the type of its values here. */
    Schema schema();

    /** Called once, on registration. It steers the order of joins, and never decides an answer. */
    default long estimatedRowCount() {
        return 1_000_000;
    }

    /** Called while a query is planned, for each conjunct of its conditions that a {@link Filter} can express. */
    default Pushdown pushdown(Filter filter) {
        return Pushdown.UNSUPPORTED;
    }

    /**
     * Begins one scan. Anything that needs closing belongs in {@link Partition#open}, since not all may be opened.
     *
     * @param columns those that are needed, in the order of the schema. {@code count(*)} needs none, only the batches'
     *     row counts, and a column need not be among them for an exact filter to name it.
     * @param filters conjuncts that {@link #pushdown} has accepted
     */
    default List<Partition> scan(List<String> columns, List<Filter> filters) throws IOException {
        throw new UnsupportedOperationException("A CustomTable must implement one of its scan methods");
    }

    /** The one that Sheaf calls. Implement it instead of {@link #scan(List, List)} to use the hints. */
    default List<Partition> scan(List<String> columns, List<Filter> filters, ScanHints hints) throws IOException {
        return scan(columns, filters);
    }
}
