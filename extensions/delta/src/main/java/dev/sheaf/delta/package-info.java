/** Internal: reads Delta tables. */
@NullMarked
package dev.sheaf.delta;

import org.jspecify.annotations.NullMarked;
