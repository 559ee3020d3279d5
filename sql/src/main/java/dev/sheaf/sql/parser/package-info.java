/** Internal: the generated parser, and what it takes to run it and to explain its failures. */
@NullMarked
package dev.sheaf.sql.parser;

import org.jspecify.annotations.NullMarked;
