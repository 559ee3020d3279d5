/** Internal: finds the work that queries have in common, and shares it where that costs less. */
@NullMarked
package dev.sheaf.optimizer.sharing;

import org.jspecify.annotations.NullMarked;
