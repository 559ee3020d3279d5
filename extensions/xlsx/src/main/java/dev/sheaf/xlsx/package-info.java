/** Reads and writes the workbooks of Excel. */
@NullMarked
package dev.sheaf.xlsx;

import org.jspecify.annotations.NullMarked;
