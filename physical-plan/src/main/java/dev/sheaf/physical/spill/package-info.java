/** Internal: keeps batches in memory while the budget has room, and on disk after that. */
@NullMarked
package dev.sheaf.physical.spill;

import org.jspecify.annotations.NullMarked;
