/** Internal: from the bytes of a CSV file to its records and fields, with no types yet. */
@NullMarked
package dev.sheaf.datasource.csv.text;

import org.jspecify.annotations.NullMarked;
