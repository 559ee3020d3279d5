/** Internal: what a DataFrame and its expressions remember, so that each execution can build their plan anew. */
@NullMarked
package dev.sheaf.database.frame;

import org.jspecify.annotations.NullMarked;
