package dev.sheaf.sql.bind;

import dev.sheaf.logical.plan.Plan;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a query can see from outside itself.
 *
 * @param outerLevels the rows that outer references can read, the nearest first. A name that occurs twice in one
 *     level is ambiguous.
 * @param neighbourLevels likewise, the tables to its left that no LATERAL has lent. They are a last resort.
 * @param commonTables the CTEs in scope, the innermost first
 */
record Environment(
        Binding binding,
        List<List<Correlation>> outerLevels,
        List<List<Correlation>> neighbourLevels,
        @Nullable CommonTable commonTables) {
    /** A CTE, linked to those that it may shadow. {@code height} is as {@link Limits} measures it. */
    record CommonTable(
            String name,
            int ordinal,
            Plan.Root query,
            int height,
            @Nullable CommonTable earlier) {}

    static Environment topLevel(Binding binding) {
        return new Environment(binding, List.of(), List.of(), null);
    }

    Environment withOuter(List<Correlation> rows) {
        return new Environment(binding, prepend(rows, outerLevels), neighbourLevels, commonTables);
    }

    Environment withNeighbours(List<Correlation> rows) {
        return new Environment(binding, outerLevels, prepend(rows, neighbourLevels), commonTables);
    }

    private static List<List<Correlation>> prepend(List<Correlation> rows, List<List<Correlation>> levels) {
        return rows.isEmpty()
                ? levels
                : Stream.concat(Stream.of(rows), levels.stream()).toList();
    }

    /** The rows of both kinds, in the order in which they are searched. */
    Stream<Correlation> outerRows() {
        return Stream.concat(outerLevels.stream(), neighbourLevels.stream()).flatMap(List::stream);
    }

    Environment withCommonTable(String name, int ordinal, Plan.Root query, int height) {
        var table = new CommonTable(name, ordinal, query, height, commonTables);
        return new Environment(binding, outerLevels, neighbourLevels, table);
    }

    Stream<CommonTable> visibleCommonTables() {
        return Stream.iterate(commonTables, Objects::nonNull, CommonTable::earlier);
    }
}
