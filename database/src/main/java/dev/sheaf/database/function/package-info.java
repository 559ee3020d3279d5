/** Internal: the application's Java functions, as functions of the registry. */
@NullMarked
package dev.sheaf.database.function;

import org.jspecify.annotations.NullMarked;
