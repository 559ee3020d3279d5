/** Public API: the interfaces that an application implements to add aggregates, tables and operators to a session. */
@NullMarked
package dev.sheaf.extension;

import org.jspecify.annotations.NullMarked;
