/** Internal: binds PromQL to the logical plan. */
@NullMarked
package dev.sheaf.timeseries.promql;

import org.jspecify.annotations.NullMarked;
