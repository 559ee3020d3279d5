package dev.sheaf.logical.catalog;

import java.util.List;

/**
 * A function written in SQL, which is bound anew at each use.
 *
 * @param sql its overloads as CREATE MACRO has them after the name, such as {@code (a, b := 1) AS a + b}
 * @param searchPath where its own names are sought, whoever calls it
 */
public record SqlMacro(String sql, List<String> searchPath) {}
