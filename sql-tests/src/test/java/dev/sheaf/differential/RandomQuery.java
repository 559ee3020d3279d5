package dev.sheaf.differential;

/** A generated query, and whether it determines the order of its rows. */
record RandomQuery(String sql, boolean ordered) {}
