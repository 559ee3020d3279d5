package dev.sheaf.streams;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.type.Field;
import dev.sheaf.logical.catalog.Table;
import dev.sheaf.logical.catalog.TableFiles;
import dev.sheaf.logical.catalog.TableRole.SavedStates;
import dev.sheaf.logical.catalog.TableRole.SummaryRole;
import dev.sheaf.physical.runtime.Failures;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the summaries in memory in step with those that a database folder defines. Guarded by the stream's lock.
 *
 * <p>Saved states come with the list of the files whose rows they hold, in one commit. To resume is to compare that list with the
 * stream's files: new ones are read, and where some have gone, the windows from there on are computed again. That is right whatever
 * came between, be it a crash, a merge of files, or another process's DELETE.
 */
final class StoredSummaries {
    private final RawRows raw;
    private final StreamContext context;
    private final Retention retention;
    private final Map<String, Held> held = new LinkedHashMap<>();
    private final Map<String, SheafException> failures = new HashMap<>();

    /** A summary, and how far it has moved from its saved states. */
    private static final class Held {
        final StreamSummary summary;

        @Nullable
        SavedStates saved;

        /** Those that were last handed out for saving. Whether that succeeded shows in the catalog. */
        @Nullable
        SavedStates offered;

        /** Between {@code saved} and {@code offered}, the windows up to this time did not change. */
        long unchangedThrough = Long.MAX_VALUE;

        Held(StreamSummary summary, @Nullable SavedStates saved) {
            this.summary = summary;
            this.saved = saved;
        }
    }

    StoredSummaries(RawRows raw, StreamContext context, Retention retention) {
        this.raw = raw;
        this.context = context;
        this.retention = retention;
    }

    /** The summaries that are now to be kept up. One that cannot start is left out, and tries again at the next call. */
    List<StreamSummary> follow(List<StreamStore.Summary> defined, long watermark) {
        var former = new HashMap<>(held);
        held.clear();
        failures.clear();
        for (StreamStore.Summary definition : defined) {
            String id = definition.role().id();
            Held known = former.remove(id);
            if (known != null && !adopts(known, definition.role().saved())) {
                known.summary.release();
                known = null;
            }
            try {
                held.put(id, known == null ? Failures.guard(() -> start(definition, watermark)) : known);
            } catch (SheafException e) {
                failures.put(
                        id,
                        new SheafException(
                                e.kind(), "Summary " + definition.name() + " could not start: " + e.getMessage(), e));
            }
        }
        former.values().forEach(dropped -> dropped.summary.release());
        return held.values().stream().map(each -> each.summary).toList();
    }

    /** False if another process has saved. It may have let rows expire that were never read here, so its states must be taken. */
    private static boolean adopts(Held known, @Nullable SavedStates now) {
        if (now != null && now.id().equals(idOf(known.offered))) {
            known.saved = now;
            known.offered = null;
            known.unchangedThrough = Long.MAX_VALUE;
        }
        return Objects.equals(idOf(now), idOf(known.saved));
    }

    private static @Nullable String idOf(@Nullable SavedStates states) {
        return states == null ? null : states.id();
    }

    private Held start(StreamStore.Summary definition, long watermark) {
        SummaryRole role = definition.role();
        var query = new SummaryQuery(definition.name(), definition.query().get());
        var summary = new StreamSummary(role.id(), query, role.width(), role.retention(), context.budget());
        SavedStates saved = role.saved();
        if (saved == null || !(raw instanceof TableRows table)) {
            summary.startFrom(raw.segments(), watermark);
            return new Held(summary, saved);
        }
        Table states = definition.states().get();
        if (!states.fields().stream()
                .map(Field::type)
                .toList()
                .equals(query.states().types())) {
            throw new SheafException(
                    ErrorKind.INVALID, "its saved states are not those of the aggregates that it now has");
        }
        summary.load(rows -> context.run(query.states().planOf(Layout.scan(states)), rows), saved, watermark);
        var gone = new HashMap<>(saved.files());
        for (Segment segment : table.segments()) {
            if (gone.remove(table.keyOf(segment)) == null) {
                summary.await(segment);
            }
        }
        gone.values().forEach(span -> summary.lose(new Segment(new TimeSpan(span.min(), span.max()))));
        retention.raiseHorizon(saved.horizon());
        return new Held(summary, saved);
    }

    /** Why each of the others could not start, by its id. */
    Map<String, SheafException> failures() {
        return failures;
    }

    /** For those that have changed, and can be read. */
    List<UnsavedStates> unsaved() {
        var all = new ArrayList<UnsavedStates>();
        for (Held each : held.values()) {
            SavedStates saved = each.saved;
            if (saved != null && !each.summary.hasFailed()) {
                each.unchangedThrough = Math.min(each.unchangedThrough, each.summary.takeUnchangedThrough());
                if (each.unchangedThrough != Long.MAX_VALUE || each.summary.frozenThrough() > saved.frozenThrough()) {
                    all.add(unsaved(each.summary, saved.id(), each.unchangedThrough));
                    each.offered = all.getLast().next();
                }
            }
        }
        return all;
    }

    UnsavedStates unsaved(StreamSummary summary, @Nullable String baseId, long unchangedThrough) {
        var files = new TreeMap<String, TableFiles.Span>();
        if (raw instanceof TableRows table) {
            var unread = new HashSet<>(summary.unreadThrough(Long.MAX_VALUE));
            table.segments().stream()
                    .filter(segment -> !unread.contains(segment))
                    .forEach(segment -> files.put(
                            table.keyOf(segment),
                            new TableFiles.Span(
                                    segment.span().earliest(), segment.span().latest())));
        }
        var next = new SavedStates(
                UUID.randomUUID().toString(),
                files,
                retention.horizon(),
                summary.frozenThrough(),
                summary.skippedThrough(),
                summary.staleAfter());
        return new UnsavedStates(
                summary.id(),
                baseId,
                next,
                summary.skippedThrough(),
                unchangedThrough,
                summary.statesAfter(unchangedThrough));
    }
}
