/**
 * Internal: the bridge between Arrow's vectors and the engine's. No other package of this module loads Arrow, so a query
 * that uses none does not pay for its start-up.
 */
@NullMarked
package dev.sheaf.exec.arrow;

import org.jspecify.annotations.NullMarked;
