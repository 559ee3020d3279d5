/** Internal: the streaming operators and constant sources. */
@NullMarked
package dev.sheaf.physical.operator;

import org.jspecify.annotations.NullMarked;
