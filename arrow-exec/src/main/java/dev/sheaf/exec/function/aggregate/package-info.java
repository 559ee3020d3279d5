/** Internal: the built-in aggregate functions and the per-group states behind them. */
@NullMarked
package dev.sheaf.exec.function.aggregate;

import org.jspecify.annotations.NullMarked;
