package dev.sheaf.physical.scan;

import dev.sheaf.physical.dynamic.DynamicFilter;
import dev.sheaf.physical.dynamic.SharedBound;
import dev.sheaf.physical.metrics.Metrics;

/** The state of one pass of a scan that all its workers share. */
public interface ScanContext {
    Metrics metrics();

    /** The most workers that the pass can have. */
    default int threads() {
        return 1;
    }

    /** Whether the reader still wants rows. Any thread may ask. */
    default boolean isAttached(int reader) {
        return true;
    }

    /** The engine takes and drops the readers' references. */
    SharedBound bound(DynamicFilter filter);

    /** Whether no reader's result depends on the order of its rows. None of them is then a repeatable query. */
    default boolean isOrderFree() {
        return false;
    }
}
