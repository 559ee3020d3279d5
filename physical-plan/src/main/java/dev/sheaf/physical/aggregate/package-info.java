/** Internal: aggregation, with a state for each worker that is merged at the end. */
@NullMarked
package dev.sheaf.physical.aggregate;

import org.jspecify.annotations.NullMarked;
