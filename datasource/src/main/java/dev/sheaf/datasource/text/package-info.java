/** Internal: files as UTF-8 text in chunks, whatever their compression and encoding. */
@NullMarked
package dev.sheaf.datasource.text;

import org.jspecify.annotations.NullMarked;
