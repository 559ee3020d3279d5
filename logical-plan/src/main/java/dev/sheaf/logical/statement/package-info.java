/** Internal: bound statements, which the engine carries out. */
@NullMarked
package dev.sheaf.logical.statement;

import org.jspecify.annotations.NullMarked;
