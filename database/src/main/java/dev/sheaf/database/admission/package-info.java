/** Internal: when each query starts and with which others, and the log of what became of it. */
@NullMarked
package dev.sheaf.database.admission;

import org.jspecify.annotations.NullMarked;
