/** Internal: PromQL's grammar and syntax tree. */
@NullMarked
package dev.sheaf.timeseries.promql.syntax;

import org.jspecify.annotations.NullMarked;
