package dev.sheaf.sql.bind;

/** Where an expression stands, which decides whether it may hold aggregates and window functions. */
enum Clause {
    SELECT("the select list"),
    JOIN("a join condition"),
    WHERE("WHERE"),
    GROUP_BY("GROUP BY"),
    HAVING("HAVING"),
    QUALIFY("QUALIFY"),
    ORDER_BY("ORDER BY"),
    ORDER_OF_RESULT("the ORDER BY of a set operation or of a query in parentheses"),
    AGGREGATE("another aggregate"),
    WINDOW("a window definition"),
    WINDOW_ARGUMENT("the arguments of another window function"),
    FRAME("the offset of a window frame"),
    COLUMN_CHOICE("a choice of columns"),
    PIVOT("PIVOT or UNPIVOT"),
    PIVOT_MEASURE("the aggregates of PIVOT"),
    SET("SET"),
    MERGE("a clause of MERGE"),
    RETURNING("RETURNING"),
    DEFAULT("a DEFAULT"),
    CHECK("a CHECK constraint"),
    GENERATED("a generated column"),
    USING("the USING of ALTER COLUMN"),
    VALUES("VALUES"),
    EXECUTE("the arguments of EXECUTE"),
    LIMIT("LIMIT or OFFSET"),
    INTERVAL("EVERY or RETAIN"),
    EXTERNAL_ORDER("WITH ORDER"),
    MACRO_DEFAULT("the default of a parameter"),
    MACRO_ARGUMENT("an argument with a subquery, which its macro uses in another subquery"),
    TABLE_ARGUMENT("the arguments of a table function");

    private final String description;

    Clause(String description) {
        this.description = description;
    }

    boolean allowsAggregates() {
        return allowsWindows() || this == HAVING || this == WINDOW || this == WINDOW_ARGUMENT || this == PIVOT_MEASURE;
    }

    boolean allowsWindows() {
        return this == SELECT || this == QUALIFY || this == ORDER_BY;
    }

    /** Whether it is written after the select list and evaluated after grouping, and so speaks of the outputs. */
    boolean followsGrouping() {
        return this == HAVING || this == QUALIFY || this == ORDER_BY;
    }

    @Override
    public String toString() {
        return description;
    }
}
