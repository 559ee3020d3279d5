/** Internal: reading, searching and writing JSON as UTF-8 bytes, for the functions and the file reader alike. */
@NullMarked
package dev.sheaf.exec.json;

import org.jspecify.annotations.NullMarked;
