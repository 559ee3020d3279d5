/** Internal: writers of JSON Lines, Arrow IPC and partitioned folders. */
@NullMarked
package dev.sheaf.datasource.write;

import org.jspecify.annotations.NullMarked;
