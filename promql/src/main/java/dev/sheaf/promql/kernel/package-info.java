/** Internal: the scalar and aggregate functions that PromQL's plans call. SQL cannot name them. */
@NullMarked
package dev.sheaf.promql.kernel;

import org.jspecify.annotations.NullMarked;
