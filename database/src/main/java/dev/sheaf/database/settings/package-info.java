/** Internal: the settings that {@code SET} changes. */
@NullMarked
package dev.sheaf.database.settings;

import org.jspecify.annotations.NullMarked;
