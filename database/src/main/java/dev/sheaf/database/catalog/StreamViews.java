package dev.sheaf.database.catalog;

import dev.sheaf.catalog.CatalogEntry;
import dev.sheaf.catalog.DurableTable;
import dev.sheaf.catalog.SessionCatalog;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.logical.builder.PlanBuilder;
import dev.sheaf.logical.catalog.Relation;
import dev.sheaf.logical.catalog.Table;
import dev.sheaf.logical.catalog.TableRole.StreamRole;
import dev.sheaf.logical.catalog.TableRole.SummaryRole;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.statement.Statement;
import dev.sheaf.sql.Recipe;
import dev.sheaf.storage.AllowedPaths;
import dev.sheaf.streams.LiveStream;
import dev.sheaf.streams.StreamSummary;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Streams and summaries as one statement or one batch sees them. Each stream is looked at once, so its rows and its
 * summaries agree, and all its readers can share a scan. For one thread.
 */
public final class StreamViews {
    /** The table function that reports on summaries. */
    static final String STATUS = "summary_status";

    private final SessionCatalog.View view;
    private final StreamFinder finder;
    private final boolean withRows;
    private final AllowedPaths allowed;
    private final Map<LiveStream, LiveStream.Snapshot> snapshots = new HashMap<>();
    private final Map<CatalogEntry, Relation> relations = new HashMap<>();

    /** Unless {@code withRows}, a stream is only its definition, and no summary can be read. */
    StreamViews(SessionCatalog.View view, StreamFinder finder, boolean withRows, AllowedPaths allowed) {
        this.view = view;
        this.finder = finder;
        this.allowed = allowed;
        this.withRows = withRows;
    }

    public static boolean isStream(@Nullable CatalogEntry entry) {
        return entry != null && entry.kind() == Statement.Kind.STREAM;
    }

    public static boolean isStreamOrSummary(@Nullable CatalogEntry entry) {
        return isStream(entry) || (entry != null && entry.kind() == Statement.Kind.SUMMARY);
    }

    /** See {@link LiveStream#definition()}. */
    public static Table definition(CatalogEntry stream) {
        return stream instanceof DurableTable table
                ? LiveStream.definition(
                        table.name().toString(), table.definition().fields())
                : ((StreamEntry) stream).stream().definition();
    }

    /** The stream reads and writes with its database's rights, so each session's own are checked before it uses one. */
    public LiveStream live(CatalogEntry stream) {
        if (stream instanceof DurableTable table && table.role() instanceof StreamRole role) {
            Optional.ofNullable(role.location()).ifPresent(allowed::requireFolder);
            return finder.find(table, role);
        }
        var entry = (StreamEntry) stream;
        Optional.ofNullable(entry.location()).ifPresent(allowed::requireFolder);
        return entry.stream();
    }

    /** Of a stream or a summary. */
    Relation rows(CatalogEntry entry) {
        if (withRows) {
            return relations.computeIfAbsent(
                    entry,
                    _ -> relation((isStream(entry)
                                    ? snapshot(entry).rows()
                                    : view(entry).rows())
                            .get()));
        }
        if (!isStream(entry)) {
            throw new SheafException(
                    ErrorKind.INVALID, "A summary must read a stream, and " + entry.name() + " is a summary");
        }
        var _ = live(entry);
        return new Relation.Stored(definition(entry));
    }

    private static Relation relation(Plan plan) {
        return plan.roots().getFirst().node() instanceof PlanNode.Scan scan
                ? new Relation.Stored(scan.table())
                : (Recipe) _ -> PlanBuilder.of(plan);
    }

    private LiveStream.Snapshot snapshot(CatalogEntry stream) {
        return snapshots.computeIfAbsent(live(stream), LiveStream::snapshot);
    }

    private CatalogEntry sourceOf(CatalogEntry summary) {
        if (!(DurableTable.roleOf(summary) instanceof SummaryRole role)) {
            return ((SummaryEntry) summary).source();
        }
        String schema = summary.name().schema();
        return view.of(schema).entriesIn(schema).stream()
                .filter(entry -> DurableTable.roleOf(entry) instanceof StreamRole stream
                        && stream.id().equals(role.streamId()))
                .findFirst()
                .orElseThrow(() -> new SheafException(
                        ErrorKind.NAME, "The stream of summary \"" + summary.name() + "\" is gone, or cannot be read"));
    }

    private StreamSummary.View view(CatalogEntry summary) {
        String id = DurableTable.roleOf(summary) instanceof SummaryRole role
                ? role.id()
                : ((SummaryEntry) summary).summary().id();
        StreamSummary.View found = snapshot(sourceOf(summary)).summaries().get(id);
        if (found == null) {
            throw new SheafException(
                    ErrorKind.NAME, "Summary \"" + summary.name() + "\" was dropped while the statement was starting");
        }
        return found;
    }

    /** A row for each summary among {@code entries}. */
    Table status(Collection<CatalogEntry> entries) {
        var table = new SystemTable(STATUS, "name, stream, late_rows BIGINT, discarded_rows BIGINT, error");
        for (CatalogEntry entry : entries) {
            if (entry.kind() == Statement.Kind.SUMMARY) {
                StreamSummary.View summary = view(entry);
                table.add(
                        entry.name().toString(),
                        sourceOf(entry).name().toString(),
                        summary.lateRows(),
                        summary.discardedRows(),
                        summary.error());
            }
        }
        return table.build();
    }
}
