/** Who may connect, and what a client may do, whatever its protocol. */
@NullMarked
package dev.sheaf.server.access;

import org.jspecify.annotations.NullMarked;
