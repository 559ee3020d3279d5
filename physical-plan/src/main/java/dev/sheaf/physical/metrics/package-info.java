/** Internal: what EXPLAIN ANALYZE counts. */
@NullMarked
package dev.sheaf.physical.metrics;

import org.jspecify.annotations.NullMarked;
