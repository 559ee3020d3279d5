/** Internal: the registry of file formats, through which every file is read and written. */
@NullMarked
package dev.sheaf.datasource;

import org.jspecify.annotations.NullMarked;
