/** Internal: the SQL front end. {@link SqlScript} parses text, and {@link Binder} turns it into logical plans. */
@NullMarked
package dev.sheaf.sql;

import org.jspecify.annotations.NullMarked;
