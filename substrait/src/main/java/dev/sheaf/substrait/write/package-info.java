/** Internal: turns a bound, unoptimized logical plan into a Substrait plan. */
@NullMarked
package dev.sheaf.substrait.write;

import org.jspecify.annotations.NullMarked;
