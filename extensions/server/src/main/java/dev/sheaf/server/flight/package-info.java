/** Arrow Flight SQL. */
@NullMarked
package dev.sheaf.server.flight;

import org.jspecify.annotations.NullMarked;
