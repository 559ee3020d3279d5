/** Internal: results as Arrow. Only this package loads Arrow, so other readers do not pay for its start-up. */
@NullMarked
package dev.sheaf.database.arrow;

import org.jspecify.annotations.NullMarked;
