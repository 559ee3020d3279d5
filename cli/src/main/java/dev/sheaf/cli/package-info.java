/** Internal: the {@code sheaf} command. Its flags and output formats are public; its classes are not. */
@NullMarked
package dev.sheaf.cli;

import org.jspecify.annotations.NullMarked;
