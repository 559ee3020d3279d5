/** Internal: tables of evenly spaced integers and timestamps. */
@NullMarked
package dev.sheaf.datasource.series;

import org.jspecify.annotations.NullMarked;
