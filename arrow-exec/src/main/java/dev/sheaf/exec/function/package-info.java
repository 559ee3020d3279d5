/** Internal: what a scalar or aggregate function is, for planners and for kernels. */
@NullMarked
package dev.sheaf.exec.function;

import org.jspecify.annotations.NullMarked;
