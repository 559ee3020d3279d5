/** Internal: turns an optimized logical plan into operators, and routes dynamic filters to scans. */
@NullMarked
package dev.sheaf.optimizer.physical;

import org.jspecify.annotations.NullMarked;
