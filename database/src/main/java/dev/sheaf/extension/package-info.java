/** Public API: the interfaces that an application implements to add aggregates and tables to a session. */
@NullMarked
package dev.sheaf.extension;

import org.jspecify.annotations.NullMarked;
