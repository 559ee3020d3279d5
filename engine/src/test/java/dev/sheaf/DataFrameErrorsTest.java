package dev.sheaf;

import static dev.sheaf.Expressions.any;
import static dev.sheaf.Expressions.call;
import static dev.sheaf.Expressions.col;
import static dev.sheaf.Expressions.count;
import static dev.sheaf.Expressions.exists;
import static dev.sheaf.Expressions.lit;
import static dev.sheaf.Expressions.scalar;
import static dev.sheaf.Expressions.sql;
import static dev.sheaf.Expressions.sum;

import dev.sheaf.error.ErrorKind;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Mistakes that fail in the call that makes them, before anything runs. */
class DataFrameErrorsTest extends FrameFixture {
    @Test
    void anUnknownColumnSuggestsTheNearest() {
        String hint = "Unknown column \"totl\". Did you mean \"total\"?";
        assertFails(ErrorKind.NAME, hint, () -> orders.select("totl"));
        assertFails(ErrorKind.NAME, hint, () -> orders.filter(col("totl").in(List.of())));
        assertFails(ErrorKind.NAME, hint, () -> orders.filter(sql("totl > 1")));
        assertFails(ErrorKind.NAME, hint, () -> orders.groupBy("totl"));
        assertFails(ErrorKind.NAME, hint, () -> orders.sort("totl"));
        assertFails(ErrorKind.NAME, hint, () -> orders.drop("totl"));
        assertFails(ErrorKind.NAME, hint, () -> orders.rename("totl", "sum"));
        assertFails(ErrorKind.NAME, hint, () -> orders.outer("totl"));
        assertFails(ErrorKind.NAME, hint, () -> orders.joinUsing(orders, JoinType.INNER, "totl"));
        assertFails(
                ErrorKind.NAME,
                "Did you mean \"o.id\"?",
                () -> orders.alias("o").select("p.id"));
    }

    @Test
    void aColumnMustBeInTheInputExactlyOnce() {
        assertFails(
                ErrorKind.NAME,
                "customers.id or orders.id",
                () -> customers.crossJoin(orders).select("id"));
        assertFails(
                ErrorKind.NAME,
                "use outer()",
                () -> orders.filter(customers.col("id").eq(1)));
        assertFails(
                ErrorKind.NAME,
                "not in the input",
                () -> orders.withColumn("id", lit(0)).select(orders.col("id")));
        assertFails(ErrorKind.INVALID, "at least one column", () -> orders.drop("id", "customer", "total"));
    }

    @Test
    void typesAndFunctionsAreChecked() {
        assertFails(ErrorKind.INVALID, "must be of type BOOLEAN", () -> orders.filter(col("id")));
        assertFails(
                ErrorKind.INVALID,
                "Type mismatch",
                () -> customers.filter(col("id").eq(col("name"))));
        assertFails(ErrorKind.NAME, "Did you mean \"upper\"?", () -> customers.select(call("uper", col("name"))));
        assertFails(ErrorKind.INVALID, "same number of columns", () -> orders.union(orders.drop("id")));
        assertFails(ErrorKind.INVALID, "must not be negative", () -> orders.limit(-1));
        assertFails(
                ErrorKind.UNSUPPORTED,
                "java.util.Locale has no SQL type",
                () -> col("id").eq(Locale.ROOT));
        assertFails(ErrorKind.DATA, "out of range", () -> lit(Instant.MAX));
        assertFails(ErrorKind.UNSUPPORTED, "holds 38 digits", () -> lit(new BigDecimal("1E+2000000000")));
        assertFails(ErrorKind.SYNTAX, "", () -> sql("1, 2"));
        assertFails(ErrorKind.SYNTAX, "", () -> col("id").cast("INT)"));
    }

    @Test
    void aggregatesAndWindowsStandOnlyWhereTheyMay() {
        assertFails(ErrorKind.INVALID, "not allowed in a filter", () -> orders.filter(count().gt(1)));
        assertFails(ErrorKind.INVALID, "not allowed in a projection", () -> orders.select(sql("sum(id)")));
        assertFails(ErrorKind.INVALID, "not allowed in a grouping key", () -> orders.groupBy(count()));
        assertFails(ErrorKind.INVALID, "cannot be nested", () -> orders.aggregate(sum(count())));
        assertFails(
                ErrorKind.INVALID,
                "\"id\" must be a key",
                () -> orders.groupBy("total").aggregate(col("id")));
        assertFails(ErrorKind.INVALID, "needs an aggregate", () -> orders.aggregate(lit(1)));
        assertFails(
                ErrorKind.INVALID,
                "not an aggregate",
                () -> orders.aggregate(call("abs", 1).distinct()));
        assertFails(ErrorKind.INVALID, "window function", () -> orders.aggregate(sql("rank() OVER ()")));
    }

    @Test
    void subqueriesAreChecked() {
        DataFrame own = orders.filter(col("customer").eq(customers.outer("id")));
        assertFails(ErrorKind.INVALID, "one column, not 3", () -> customers.select(scalar(orders)));
        assertFails(ErrorKind.INVALID, "any() must be the argument", () -> customers.select(any(orders)));
        assertFails(ErrorKind.INVALID, "wrap it in scalar()", () -> col("id").eq(orders));
        assertFails(
                ErrorKind.INVALID, "across a FULL JOIN", () -> customers.joinLateral(own, JoinType.FULL, lit(true)));
        assertFails(
                ErrorKind.INVALID,
                "\"id\" must be a key",
                () -> customers.groupBy("city").aggregate(exists(own)));
    }

    @Test
    void framesOfTwoSessionsDoNotMix() {
        try (Session other = Sheaf.open()) {
            assertFails(ErrorKind.INVALID, "different sessions", () -> orders.filter(exists(other.sql("SELECT 1"))));
        }
    }

    @Test
    void whatDoublesAtEveryStepIsRefused() {
        assertFails(
                ErrorKind.RESOURCE,
                "Call cache()",
                () -> Stream.iterate(session.sql("SELECT 1"), last -> last.unionAll(last))
                        .limit(40)
                        .forEach(DataFrame::columns));
        assertFails(
                ErrorKind.RESOURCE,
                "too large",
                () -> Stream.iterate(col("id"), last -> last.plus(last))
                        .limit(40)
                        .forEach(Expression::asc));
    }
}
