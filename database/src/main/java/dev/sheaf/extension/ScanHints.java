package dev.sheaf.extension;

import java.util.Optional;
import java.util.OptionalLong;

/**
 * What else a scan of a {@link CustomTable} may leave out. Sheaf gives the same answer if the table ignores any of it.
 * Any thread may ask, for as long as the scan lasts.
 */
public interface ScanHints {
    /** If present, only the first so many rows that the scan would give, in the order of its partitions, are needed. */
    OptionalLong limit();

    /**
     * A filter that all the rows pass which are still needed now: the keys of a join, or the bound that a top-k, a
     * {@code min} or a {@code max} has reached. An {@link Filter.Or} of no filters says that no row is. The bounds tighten
     * as rows arrive, so ask again in each {@link CustomTable.Partition#open}, or for each batch. An earlier answer stays
     * true.
     */
    Optional<Filter> dynamicFilter();
}
