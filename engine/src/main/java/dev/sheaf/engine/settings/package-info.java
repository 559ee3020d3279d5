/** Internal: the settings that {@code SET} changes. */
@NullMarked
package dev.sheaf.engine.settings;

import org.jspecify.annotations.NullMarked;
