/** Internal: searching, counting and checking UTF-8 bytes, a word at a time. */
@NullMarked
package dev.sheaf.exec.text;

import org.jspecify.annotations.NullMarked;
