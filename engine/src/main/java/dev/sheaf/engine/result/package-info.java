/** Internal: what statements return, and how long it lives. */
@NullMarked
package dev.sheaf.engine.result;

import org.jspecify.annotations.NullMarked;
