/** Internal: turns a Substrait plan into logical plans. */
@NullMarked
package dev.sheaf.substrait.read;

import org.jspecify.annotations.NullMarked;
