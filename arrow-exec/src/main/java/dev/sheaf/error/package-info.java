/** The exception that Sheaf reports its failures with. Public API. */
@NullMarked
package dev.sheaf.error;

import org.jspecify.annotations.NullMarked;
