/** Internal: binds PromQL to the logical plan. */
@NullMarked
package dev.sheaf.promql;

import org.jspecify.annotations.NullMarked;
