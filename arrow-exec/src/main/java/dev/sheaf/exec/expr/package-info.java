/** Internal: expressions bound to column positions, and the operations that they apply. */
@NullMarked
package dev.sheaf.exec.expr;

import org.jspecify.annotations.NullMarked;
