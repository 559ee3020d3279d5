package dev.sheaf;

import dev.sheaf.database.ClientContext;
import dev.sheaf.database.arrow.ArrowResultReader;
import dev.sheaf.database.mapping.RecordReader;
import dev.sheaf.database.result.Cancellation;
import dev.sheaf.database.result.Outcome;
import dev.sheaf.database.result.QueryOutput;
import dev.sheaf.database.result.UpdateCount;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;

/**
 * What one statement returned: the rows of a query, or else a count. Rows stream, so they can be read once, by one
 * thread, through one of {@link #rows}, {@link #toList} and {@link #arrow()}. A query that fails throws
 * {@link dev.sheaf.error.SheafException} from the call that reaches the failure.
 */
public final class Result implements AutoCloseable {
    private final ClientContext database;
    private final Outcome outcome;
    private final AtomicBoolean claimed = new AtomicBoolean();

    Result(ClientContext database, Outcome outcome) {
        this.database = database;
        this.outcome = outcome;
    }

    /** Whether the statement is a query, an EXPLAIN or a change with RETURNING, even one that finds no rows. */
    public boolean hasRows() {
        return outcome instanceof QueryOutput;
    }

    /** Whether its rows are those that a change returns, so that it has an {@link #updateCount} too. */
    public boolean isReturning() {
        return outcome instanceof QueryOutput output && output.changedRows().isPresent();
    }

    /** The rows that the statement wrote, changed or deleted, and zero for a query. */
    public long updateCount() {
        return switch (outcome) {
            case UpdateCount(long rows) -> rows;
            case QueryOutput output -> output.changedRows().orElse(0);
        };
    }

    /** Empty unless the statement {@link #hasRows}. */
    public List<Column> columns() {
        return outcome instanceof QueryOutput output ? Column.of(output.fields()) : List.of();
    }

    /** The types of the {@link #columns}, taken apart. */
    public List<SqlType> columnTypes() {
        return outcome instanceof QueryOutput output ? SqlType.of(output.fields()) : List.of();
    }

    /** The rows as they arrive, to iterate over once. */
    public Iterable<Row> rows() {
        return () -> {
            QueryOutput output = claim();
            return new RowIterator<>(output, row -> new Row(row, output.zone()));
        };
    }

    /**
     * As {@link #rows()}, with each row as a record. A component takes the column of its name, whatever the case and
     * the underscores, and converts as {@link Row#get(int, Class)} does. Other columns are ignored.
     */
    public <R extends Record> Iterable<R> rows(Class<R> type) {
        return () -> {
            QueryOutput output = claim();
            var reader = new RecordReader<>(output.fields(), type, output.zone());
            return new RowIterator<>(output, row -> reader.read(row::get));
        };
    }

    /** As {@link #toList()}, with each row as {@linkplain #rows(Class) a record}. It closes the result. */
    public <R extends Record> List<R> toList(Class<R> type) {
        try (this) {
            var records = new ArrayList<R>();
            rows(type).forEach(records::add);
            return records;
        }
    }

    /** Reads all the rows, after which the result needs no closing. The list is outside the memory budget. */
    public List<Row> toList() {
        var rows = new ArrayList<Row>();
        rows().forEach(rows::add);
        return rows;
    }

    /** The rows as Arrow batches in the session's memory. Closing the reader, the result or the session frees them. */
    public ArrowReader arrow() {
        return database.arrowMemory().read(claim());
    }

    /** As {@link #arrow()}, but in the application's memory, so that it can transfer the vectors and keep them. */
    public ArrowReader arrow(BufferAllocator allocator) {
        return ArrowResultReader.open(claim(), allocator);
    }

    private QueryOutput claim() {
        if (!(outcome instanceof QueryOutput output)) {
            throw new IllegalStateException("The statement is not a query, so it has no rows");
        }
        if (claimed.getAndSet(true)) {
            throw new IllegalStateException("The rows of a result can be read only once");
        }
        return output;
    }

    /** Stops this query alone; reading it then fails. Any thread may call this. */
    public void cancel() {
        if (outcome instanceof QueryOutput output) {
            output.cancel(Cancellation.requested());
        }
    }

    /** Stops this query if it is still running, and frees its memory. */
    @Override
    public void close() {
        outcome.close();
    }
}
