/** Internal: PromQL's grammar and syntax tree. */
@NullMarked
package dev.sheaf.promql.syntax;

import org.jspecify.annotations.NullMarked;
