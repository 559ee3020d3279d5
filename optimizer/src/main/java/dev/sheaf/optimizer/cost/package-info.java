/** Internal: estimates of how many rows and distinct values each node of a plan gives. */
@NullMarked
package dev.sheaf.optimizer.cost;

import org.jspecify.annotations.NullMarked;
