/** Internal: logical plans and their expressions, as immutable records. */
@NullMarked
package dev.sheaf.logical.plan;

import org.jspecify.annotations.NullMarked;
