/** Internal: turns a logical plan into an optimized one, and that into a physical plan. */
@NullMarked
package dev.sheaf.optimizer;

import org.jspecify.annotations.NullMarked;
