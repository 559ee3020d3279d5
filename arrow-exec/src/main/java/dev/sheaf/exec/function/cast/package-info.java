/** Internal: conversions between types. */
@NullMarked
package dev.sheaf.exec.function.cast;

import org.jspecify.annotations.NullMarked;
