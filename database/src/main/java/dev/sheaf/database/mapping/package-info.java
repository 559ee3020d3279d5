/** Internal: the application's own objects, records included, as SQL types and values, and back. */
@NullMarked
package dev.sheaf.database.mapping;

import org.jspecify.annotations.NullMarked;
