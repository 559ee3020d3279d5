/** Internal: rewrites an expression as a simpler one with the same value and no new error. */
@NullMarked
package dev.sheaf.optimizer.simplify;

import org.jspecify.annotations.NullMarked;
