package dev.sheaf.database.catalog;

import dev.sheaf.catalog.CatalogEntry;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.logical.builder.PlanBuilder;
import dev.sheaf.logical.catalog.Relation;
import dev.sheaf.logical.catalog.Table;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.sql.Recipe;
import dev.sheaf.storage.AllowedPaths;
import dev.sheaf.streams.LiveStream;
import dev.sheaf.streams.StreamSummary;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;

/**
 * Streams and summaries as one statement or one batch sees them. Each stream is looked at once, so its rows and its
 * summaries agree, and all its readers can share a scan. For one thread.
 */
final class StreamViews {
    /** The table function that reports on summaries. */
    static final String STATUS = "summary_status";

    private final boolean withRows;
    private final AllowedPaths allowed;
    private final Map<LiveStream, LiveStream.Snapshot> snapshots = new HashMap<>();
    private final Map<CatalogEntry, Relation> relations = new HashMap<>();

    /** Unless {@code withRows}, a stream is only its definition. */
    StreamViews(boolean withRows, AllowedPaths allowed) {
        this.allowed = allowed;
        this.withRows = withRows;
    }

    Relation rows(StreamEntry entry) {
        return withRows
                ? relations.computeIfAbsent(
                        entry, _ -> relation(snapshot(entry).rows().get()))
                : new Relation.Stored(entry.streamWithin(allowed).definition());
    }

    Relation rows(SummaryEntry entry) {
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

    private LiveStream.Snapshot snapshot(StreamEntry entry) {
        return snapshots.computeIfAbsent(
                entry.stream(), _ -> entry.streamWithin(allowed).snapshot());
    }

    private StreamSummary.View view(SummaryEntry entry) {
        StreamSummary.View view = snapshot(entry.source()).summaries().get(entry.summary());
        if (view == null) {
            throw new SheafException(
                    ErrorKind.NAME, "Summary \"" + entry.name() + "\" was dropped while the statement was starting");
        }
        return view;
    }

    /** A row for each summary among {@code entries}. */
    Table status(Collection<CatalogEntry> entries) {
        var table = new SystemTable(STATUS, "name, stream, late_rows BIGINT, discarded_rows BIGINT, error");
        for (CatalogEntry entry : entries) {
            if (entry instanceof SummaryEntry summary) {
                StreamSummary.View view = view(summary);
                table.add(
                        summary.name().toString(),
                        summary.source().name().toString(),
                        view.lateRows(),
                        view.discardedRows(),
                        view.error());
            }
        }
        return table.build();
    }
}
