/**
 * Internal: reading JSON. A survey cuts each file into splits of whole rows and learns the shape of their values. A scan
 * then decodes the wanted keys of each split from Jackson's tokens into vectors.
 */
@NullMarked
package dev.sheaf.datasource.json;

import org.jspecify.annotations.NullMarked;
