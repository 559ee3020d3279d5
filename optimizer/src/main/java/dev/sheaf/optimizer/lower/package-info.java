/** Internal: expresses set operations and DISTINCT aggregates by the operators that execution has. */
@NullMarked
package dev.sheaf.optimizer.lower;

import org.jspecify.annotations.NullMarked;
