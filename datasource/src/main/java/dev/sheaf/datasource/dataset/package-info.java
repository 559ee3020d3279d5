/** Internal: the one door to Arrow Dataset, an optional native library, and ORC through it. */
@NullMarked
package dev.sheaf.datasource.dataset;

import org.jspecify.annotations.NullMarked;
