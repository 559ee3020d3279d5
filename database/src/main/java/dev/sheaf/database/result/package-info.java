/** Internal: what statements return, and how long it lives. */
@NullMarked
package dev.sheaf.database.result;

import org.jspecify.annotations.NullMarked;
