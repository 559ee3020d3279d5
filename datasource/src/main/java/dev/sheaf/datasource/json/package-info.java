/** Internal: JSON Lines. Sheaf works out the types, and Arrow Dataset reads the values. */
@NullMarked
package dev.sheaf.datasource.json;

import org.jspecify.annotations.NullMarked;
