/** Internal: SQL types and single values. */
@NullMarked
package dev.sheaf.exec.type;

import org.jspecify.annotations.NullMarked;
