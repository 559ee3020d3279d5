/** Internal: quantile sketches as SQL values. */
@NullMarked
package dev.sheaf.exec.function.sketch;

import org.jspecify.annotations.NullMarked;
