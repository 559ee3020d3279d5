/** Internal: the functions of text and of byte strings. */
@NullMarked
package dev.sheaf.exec.function.scalar.text;

import org.jspecify.annotations.NullMarked;
