/** Internal: bound expressions compiled to trees of vectorized loops, which compute values or select rows. */
@NullMarked
package dev.sheaf.exec.eval;

import org.jspecify.annotations.NullMarked;
