/** Internal: the hash tables behind grouping and joins, probed a batch at a time. */
@NullMarked
package dev.sheaf.exec.hash;

import org.jspecify.annotations.NullMarked;
