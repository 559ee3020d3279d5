package dev.sheaf.database.result;

import dev.sheaf.error.SheafException;
import dev.sheaf.exec.time.TimeZone;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.physical.runtime.ResultStream;
import java.lang.ref.Reference;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The rows of one query. One thread reads them; any thread may cancel or close. A failure is thrown again by every later
 * read, so that a partial result can never pass for a whole one.
 *
 * <p>The query is stopped when this becomes unreachable. So whatever can read rows holds it, and everything else holds
 * only its {@link #control}.
 */
public final class QueryOutput implements Outcome {
    private final @Nullable List<Field> fields;
    private final TimeZone zone;
    private final QueryControl control;
    private final OptionalLong changedRows;
    private @Nullable Batch peeked;

    public QueryOutput(List<Field> fields, ResultStream stream) {
        this(fields, stream, TimeZone.UTC, OptionalLong.empty());
    }

    public QueryOutput(List<Field> fields, ResultStream stream, TimeZone zone, OptionalLong changedRows) {
        this.changedRows = changedRows;
        this.zone = zone;
        this.fields = fields;
        this.control = new QueryControl(stream);
    }

    /** A query that failed before it could start, and so has no columns. */
    public QueryOutput(SheafException cause) {
        fields = null;
        changedRows = OptionalLong.empty();
        zone = TimeZone.UTC;
        control = new QueryControl(new BufferedStream());
        control.cancel(cause);
    }

    /** If these are the rows that a change returns: how many it has changed. */
    public OptionalLong changedRows() {
        return changedRows;
    }

    /** That of its session when it started, in which its instants are shown. */
    public TimeZone zone() {
        return zone;
    }

    public QueryControl control() {
        return control;
    }

    public List<Field> fields() {
        if (fields == null) {
            throw Objects.requireNonNull(control.failure());
        }
        return fields;
    }

    /** The next batch as {@link ResultStream#next} describes it, or null after the last. */
    public @Nullable Batch next() {
        Batch batch = peek();
        peeked = null;
        return batch;
    }

    /** Reads the rest of the rows. */
    public void forEach(Consumer<Batch> consumer) {
        for (Batch batch = next(); batch != null; batch = next()) {
            consumer.accept(batch);
        }
    }

    /** What {@link #next} will return. */
    public @Nullable Batch peek() {
        try {
            checkLive();
            if (peeked == null) {
                peeked = control.next();
            }
            return peeked;
        } finally {
            Reference.reachabilityFence(this);
        }
    }

    /** Throws if the query has failed or was cancelled or closed. */
    public void checkLive() {
        control.checkLive();
    }

    /** As {@link QueryControl#cancel}. */
    public void cancel(SheafException reason) {
        control.cancel(reason);
    }

    /** As {@link QueryControl#whenEnded}. */
    public void whenEnded(Runnable action) {
        control.whenEnded(action);
    }

    /** As {@link QueryControl#whenClosed}. */
    public void whenClosed(Runnable action) {
        control.whenClosed(action);
    }

    @Override
    public void close() {
        control.close();
    }
}
