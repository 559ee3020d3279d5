package dev.sheaf.database.catalog;

import dev.sheaf.catalog.DurableTable;
import dev.sheaf.logical.catalog.TableRole.StreamRole;
import dev.sheaf.streams.LiveStream;

/** Finds what a database has in memory for the streams of its folders. Thread-safe. */
public interface StreamFinder {
    /** {@code role} is that of {@code table}. */
    LiveStream find(DurableTable table, StreamRole role);
}
