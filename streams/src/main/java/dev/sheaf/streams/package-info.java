/** Internal: streams, and the summaries that are kept up as their rows arrive. */
@NullMarked
package dev.sheaf.streams;

import org.jspecify.annotations.NullMarked;
