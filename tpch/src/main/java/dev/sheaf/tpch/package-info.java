/** Internal: the TPC-H data generator, queries, answer check and runner behind {@code sheaf tpch}. */
@NullMarked
package dev.sheaf.tpch;

import org.jspecify.annotations.NullMarked;
