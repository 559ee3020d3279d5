/** Internal: decides from bounds alone which stretches of rows a filter can pass, in any file format. */
@NullMarked
package dev.sheaf.datasource.prune;

import org.jspecify.annotations.NullMarked;
