/** The public API. Start with {@link dev.sheaf.Sheaf#open()}. */
@NullMarked
package dev.sheaf;

import org.jspecify.annotations.NullMarked;
