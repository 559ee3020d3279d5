/** Internal: help with misspelled names. */
@NullMarked
package dev.sheaf.exec.name;

import org.jspecify.annotations.NullMarked;
