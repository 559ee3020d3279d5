package dev.sheaf.database.catalog;

import dev.sheaf.datasource.memory.MemoryTable;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.ConstantVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.logical.builder.PlanBuilder;
import dev.sheaf.logical.catalog.Relation;
import dev.sheaf.logical.catalog.TableFunction;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.sql.Recipe;
import dev.sheaf.streams.LiveStream;
import dev.sheaf.streams.StreamSummary;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Streams and summaries as one statement or one batch sees them. Each stream is looked at once, so its rows and its
 * summaries agree, and all its readers can share a scan. For one thread.
 */
final class StreamViews {
    /** The table function that reports on summaries. */
    static final String STATUS = "summary_status";

    private static final List<Field> STATUS_FIELDS = List.of(
            new Field("name", DataType.VARCHAR),
            new Field("stream", DataType.VARCHAR),
            new Field("late_rows", DataType.BIGINT),
            new Field("discarded_rows", DataType.BIGINT),
            new Field("error", DataType.VARCHAR));

    private final boolean withRows;
    private final Map<LiveStream, LiveStream.Snapshot> snapshots = new HashMap<>();
    private final Map<CatalogEntry, Relation> relations = new HashMap<>();

    /** Unless {@code withRows}, a stream is only its definition. */
    StreamViews(boolean withRows) {
        this.withRows = withRows;
    }

    Relation rows(CatalogEntry.OfStream entry) {
        return withRows
                ? relations.computeIfAbsent(
                        entry, _ -> relation(snapshot(entry.stream()).rows().get()))
                : new Relation.Stored(entry.stream().definition());
    }

    Relation rows(CatalogEntry.OfSummary entry) {
        if (!withRows) {
            throw new SheafException(
                    ErrorKind.INVALID, "A summary must read a stream, and " + entry.name() + " is a summary");
        }
        return relations.computeIfAbsent(entry, _ -> relation(view(entry).rows().get()));
    }

    private static Relation relation(Plan plan) {
        return plan.roots().getFirst().node() instanceof PlanNode.Scan scan
                ? new Relation.Stored(scan.table())
                : (Recipe) _ -> PlanBuilder.of(plan);
    }

    private LiveStream.Snapshot snapshot(LiveStream stream) {
        return snapshots.computeIfAbsent(stream, LiveStream::snapshot);
    }

    private StreamSummary.View view(CatalogEntry.OfSummary entry) {
        StreamSummary.View view = snapshot(entry.stream()).summaries().get(entry.summary());
        if (view == null) {
            throw new SheafException(
                    ErrorKind.NAME, "Summary \"" + entry.name() + "\" was dropped while the statement was starting");
        }
        return view;
    }

    /** A row for each summary among {@code entries}. */
    TableFunction status(Collection<CatalogEntry> entries) {
        return (arguments, options) -> {
            if (!arguments.isEmpty() || !options.isEmpty()) {
                throw new SheafException(ErrorKind.INVALID, STATUS + " takes no arguments");
            }
            var rows = new ArrayDeque<Batch>();
            for (CatalogEntry entry : entries) {
                if (entry instanceof CatalogEntry.OfSummary summary) {
                    rows.add(statusOf(summary));
                }
            }
            // Like a VALUES list, it is part of the plan, and so outside the session's budget.
            return MemoryTable.empty(STATUS, STATUS_FIELDS, new MemoryBudget(Long.MAX_VALUE))
                    .append(rows::poll);
        };
    }

    private Batch statusOf(CatalogEntry.OfSummary entry) {
        StreamSummary.View view = view(entry);
        String error = view.error();
        Stream<Scalar> values = Stream.of(
                Scalar.ofText(entry.name()),
                Scalar.ofText(entry.stream().name()),
                Scalar.ofLong(DataType.BIGINT, view.lateRows()),
                Scalar.ofLong(DataType.BIGINT, view.discardedRows()),
                error == null ? Scalar.nullOf(DataType.VARCHAR) : Scalar.ofText(error));
        return new Batch(values.map(ConstantVector::new).toArray(Vector[]::new), Selection.first(1));
    }
}
