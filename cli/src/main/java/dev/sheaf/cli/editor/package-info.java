/** Internal: teaches JLine's line editor SQL: where an entry ends, its colours and its completions. */
@NullMarked
package dev.sheaf.cli.editor;

import org.jspecify.annotations.NullMarked;
