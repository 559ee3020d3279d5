/** Internal: regular expressions over UTF-8 bytes, in linear time and bounded memory. */
@NullMarked
package dev.sheaf.exec.regex;

import org.jspecify.annotations.NullMarked;
