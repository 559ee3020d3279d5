package dev.sheaf.logical.catalog;

import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What makes a stored table a stream or a summary. Times are in the ticks of the stream's time column. */
public sealed interface TableRole {
    /** Before every time. */
    long NEVER = Long.MIN_VALUE;

    /** No other stream or summary ever has it. */
    String id();

    /**
     * The table holds the stream's rows, unless they lie in the folder {@code location}.
     *
     * @param expiredThrough retention has removed no row that is later
     */
    record StreamRole(
            String id, @Nullable String location, @Nullable Duration retention, long expiredThrough)
            implements TableRole {
        public StreamRole withRetention(@Nullable Duration next) {
            return new StreamRole(id, location, next, expiredThrough);
        }

        public StreamRole afterExpiryThrough(long time) {
            return new StreamRole(id, location, retention, Math.max(expiredThrough, time));
        }
    }

    /**
     * The table holds the summary's partial states, as {@code saved} describes them, or else nothing.
     *
     * @param streamColumns how many the stream had when {@code sql} was written, in the time zone {@code zone}
     */
    record SummaryRole(
            String id,
            String streamId,
            int streamColumns,
            String sql,
            String zone,
            Duration width,
            @Nullable Duration retention,
            @Nullable SavedStates saved)
            implements TableRole {
        public SummaryRole with(@Nullable SavedStates next) {
            return new SummaryRole(id, streamId, streamColumns, sql, zone, width, retention, next);
        }
    }

    /**
     * What a summary's saved states stand for.
     *
     * @param files by their keys, those whose rows the states hold
     * @param horizon the rows up to it were past the stream's retention
     * @param frozenThrough the windows up to it are final, so their rows may go
     * @param skippedThrough the windows up to it were past the summary's retention, and may lack states
     * @param staleAfter the later windows are to be computed again
     */
    record SavedStates(
            String id,
            Map<String, TableFiles.Span> files,
            long horizon,
            long frozenThrough,
            long skippedThrough,
            long staleAfter) {}
}
