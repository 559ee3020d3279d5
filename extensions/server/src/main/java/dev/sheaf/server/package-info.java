/** Serves a database over Arrow Flight SQL and HTTP. The packages below this one are internal. */
@NullMarked
package dev.sheaf.server;

import org.jspecify.annotations.NullMarked;
