package dev.sheaf.sql.bind;

import dev.sheaf.logical.plan.Plan;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a query can see from outside itself.
 *
 * @param outerLevels the rows that outer references can read, in the order in which they are searched. A name that
 *     occurs twice in one level is ambiguous.
 * @param commonTables the CTEs in scope, the innermost first
 */
record Environment(
        Binding binding,
        List<List<Correlation>> outerLevels,
        @Nullable CommonTable commonTables) {
    /** A CTE, linked to those that it may shadow. {@code height} is as {@link Limits} measures it. */
    record CommonTable(
            String name,
            int ordinal,
            Plan.Root query,
            int height,
            @Nullable CommonTable earlier) {}

    static Environment topLevel(Binding binding) {
        return new Environment(binding, List.of(), null);
    }

    /** With rows that hide all other outer rows. */
    Environment withNearest(List<Correlation> rows) {
        return withLevel(0, rows);
    }

    /** With rows that are searched when nothing else has the name. */
    Environment withFarthest(List<Correlation> rows) {
        return withLevel(outerLevels.size(), rows);
    }

    private Environment withLevel(int position, List<Correlation> rows) {
        if (rows.isEmpty()) {
            return this;
        }
        var levels = new ArrayList<>(outerLevels);
        levels.add(position, rows);
        return new Environment(binding, levels, commonTables);
    }

    Stream<Correlation> outerRows() {
        return outerLevels.stream().flatMap(List::stream);
    }

    Environment withCommonTable(String name, int ordinal, Plan.Root query, int height) {
        return new Environment(binding, outerLevels, new CommonTable(name, ordinal, query, height, commonTables));
    }

    Stream<CommonTable> visibleCommonTables() {
        return Stream.iterate(commonTables, Objects::nonNull, CommonTable::earlier);
    }
}
