/** Internal: regular expressions that cannot exhaust memory or time. */
@NullMarked
package dev.sheaf.exec.regex;

import org.jspecify.annotations.NullMarked;
