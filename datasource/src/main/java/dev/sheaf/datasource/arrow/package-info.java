/** Internal: reads Arrow's vectors and readers as the engine's types and batches. */
@NullMarked
package dev.sheaf.datasource.arrow;

import org.jspecify.annotations.NullMarked;
