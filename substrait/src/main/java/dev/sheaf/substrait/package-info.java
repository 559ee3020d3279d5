/** Substrait plans in and out: {@link dev.sheaf.substrait.Substrait}. */
@NullMarked
package dev.sheaf.substrait;

import org.jspecify.annotations.NullMarked;
