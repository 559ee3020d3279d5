/** The part of {@code sheaf serve} that needs the server. */
@NullMarked
package dev.sheaf.server.command;

import org.jspecify.annotations.NullMarked;
