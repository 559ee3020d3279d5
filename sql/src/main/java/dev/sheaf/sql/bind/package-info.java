/** Internal: resolves the names and types of a parse tree, one class for each part of the language. */
@NullMarked
package dev.sheaf.sql.bind;

import org.jspecify.annotations.NullMarked;
