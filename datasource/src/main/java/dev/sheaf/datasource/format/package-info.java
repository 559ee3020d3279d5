/** Internal: what a file format implements, and what it is given. */
@NullMarked
package dev.sheaf.datasource.format;

import org.jspecify.annotations.NullMarked;
