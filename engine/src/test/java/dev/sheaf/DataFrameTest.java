package dev.sheaf;

import static dev.sheaf.Expressions.avg;
import static dev.sheaf.Expressions.call;
import static dev.sheaf.Expressions.col;
import static dev.sheaf.Expressions.count;
import static dev.sheaf.Expressions.lit;
import static dev.sheaf.Expressions.max;
import static dev.sheaf.Expressions.min;
import static dev.sheaf.Expressions.not;
import static dev.sheaf.Expressions.sql;
import static dev.sheaf.Expressions.sum;
import static dev.sheaf.Expressions.when;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.error.ErrorKind;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Period;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DataFrameTest extends FrameFixture {
    @Test
    void selectsFiltersAndNamesItsOutputs() {
        DataFrame frame = orders.filter(col("TOTAL").gt(col("id").minus(5)))
                .select(
                        col("orders.ID"),
                        col("total").times(2).as("twice"),
                        col("total").mod(3),
                        col("id"));
        assertThat(names(frame)).containsExactly("id", "twice", "(total % 3)", "id");
        assertRows(frame, "11 40 2 11", "12 40 2 12");
    }

    @Test
    void replacesAppendsDropsAndRenamesColumns() {
        DataFrame frame = customers
                .withColumn("ID", col("name"))
                .withColumn("loud", call("upper", col("customers.name")))
                .drop("city")
                .rename("name", "who");
        assertThat(names(frame)).containsExactly("id", "who", "loud");
        assertRows(frame.filter(customers.col("name").like("A%")), "Ada Ada ADA");
        assertThat(names(customers)).containsExactly("id", "name", "city");
    }

    @Test
    void predicatesFollowThreeValuedLogic() {
        DataFrame cities = customers.select("city").distinct();
        assertRows(cities.filter(not(col("city").in("Oslo"))), "Rome");
        assertRows(cities.filter(not(col("city").in("Oslo", null))));
        assertRows(cities.filter(not(col("city").in(List.of()))), "Oslo", "Rome", "null");
        assertRows(
                cities.filter(col("city").isNotDistinctFrom(null).or(col("city").ne("Oslo"))), "Rome", "null");
        assertRows(cities.filter(col("city").isNotNull().and(col("city").between("A", "P"))), "Oslo");
        assertRows(
                cities.select(when(col("city").le("Oslo"), 1, 0), call("coalesce", col("city"), "-")),
                "1 Oslo",
                "0 Rome",
                "0 -");
    }

    @Test
    void javaValuesBecomeLiteralsOfTheirOwnTypes() {
        DataFrame frame = session.sql("SELECT 1")
                .select(
                        lit(new BigDecimal("1E+2")),
                        lit(new BigDecimal("0.05")),
                        lit(LocalDate.of(2024, 1, 31)).plus(Period.ofMonths(1)),
                        lit(LocalDateTime.of(1969, 12, 31, 23, 59, 59, 1)),
                        lit(Instant.EPOCH).minus(Duration.ofMillis(-1500)).cast("TIMESTAMP"),
                        lit("x").tryCast("DECIMAL(5,1)"),
                        lit(7).divide(2L));
        assertThat(frame.columns())
                .extracting(Column::type)
                .containsExactly(
                        "DECIMAL(3,0)",
                        "DECIMAL(2,2)",
                        "TIMESTAMP",
                        "TIMESTAMP_NS",
                        "TIMESTAMP",
                        "DECIMAL(5,1)",
                        "BIGINT");
        assertRows(frame, "100 0.05 2024-02-29 00:00:00 1969-12-31 23:59:59.000000001 1970-01-01 00:00:01.5 null 3");
    }

    @Test
    void joinsOfEveryType() {
        Expression on = customers.col("id").eq(col("customer")).and(col("total").lt(10));
        Expression[] pair = {col("name"), orders.col("id")};
        assertRows(customers.join(orders, on).select(pair), "Ada 10", "Bo 13");
        assertRows(customers.join(orders, JoinType.LEFT, on).select(pair), "Ada 10", "Bo 13", "Cy null", "Di null");
        DataFrame right = customers.join(orders, JoinType.RIGHT, on);
        assertThat(names(right)).containsExactly("id", "name", "city", "id", "customer", "total");
        assertRows(
                right.filter(col("total").lt(10)), "1 Ada Oslo 10 1 5", "2 Bo Oslo 13 2 7", "null null null 15 null 9");
        assertRows(customers.join(orders, JoinType.FULL, on).aggregate(count()), "8");
        assertRows(customers.join(orders, JoinType.SEMI, on), "1 Ada Oslo", "2 Bo Oslo");
        assertRows(customers.join(orders, JoinType.ANTI, on).select("id"), "3", "4");
        assertRows(customers.crossJoin(orders).aggregate(count()), "24");
    }

    @Test
    void aJoinByNamesMergesItsKeys() {
        DataFrame left = session.sql("SELECT * FROM (VALUES ('a', 1), ('b', 2)) AS t(x, k)");
        DataFrame right = session.sql("SELECT * FROM (VALUES (2, 'c'), (3, 'd')) AS t(k, y)");
        assertThat(names(left.joinUsing(right, JoinType.FULL, "k"))).containsExactly("k", "x", "y");
        assertRows(left.joinUsing(right, JoinType.FULL, "k"), "1 a null", "2 b c", "3 null d");
        assertRows(left.joinUsing(right, JoinType.RIGHT, "k"), "2 b c", "3 null d");
        assertRows(left.joinUsing(right, JoinType.ANTI, "k"), "a 1");
    }

    @Test
    void theSidesOfASelfJoinAreToldApartByAliasOrByFrame() {
        Expression neighbours = col("a.city").eq(col("b.city")).and(col("a.id").lt(col("b.id")));
        assertRows(customers.alias("a").join(customers.alias("b"), neighbours).select("a.name", "b.name"), "Ada Bo");

        DataFrame sizes = customers.groupBy("city").aggregate(count().as("n"));
        DataFrame joined = customers.join(sizes, customers.col("city").eq(sizes.col("city")));
        assertRows(joined.select(customers.col("city"), col("n")), "Oslo 2", "Oslo 2", "Rome 1");
        assertFails(
                ErrorKind.NAME,
                "ambiguous",
                () -> customers.join(customers, customers.col("id").eq(1)));
    }

    @Test
    void aggregatesTakeExpressionsOfKeysAndAggregates() {
        Expression parity = col("customer").mod(2);
        DataFrame frame = orders.groupBy(parity.as("odd"))
                .aggregate(
                        sum(col("total")).plus(parity).as("shifted"),
                        count(col("total")).distinct(),
                        count().filter(col("total").ge(9)));
        assertThat(names(frame)).startsWith("odd", "shifted", "count(DISTINCT total)");
        assertRows(frame, "1 46 2 2", "0 7 1 0", "null null 1 1");
        assertRows(orders.filter(lit(false)).aggregate(count(), min(col("id")), avg(col("id"))), "0 null null");
        assertRows(orders.aggregate(call("BOOL_OR", col("total").gt(19)), max(col("id"))), "true 15");
    }

    @Test
    void sortsAndLimits() {
        DataFrame sorted =
                orders.sort(col("total").desc().nullsLast(), col("id").times(-1).asc());
        assertOrdered(sorted.select("id"), "12", "11", "15", "13", "10", "14");
        assertOrdered(sorted.offset(1).limit(2).select("id"), "11", "15");
        assertOrdered(orders.sort(col("total").desc()).limit(1).select("id"), "14");
        assertOrdered(orders.sort(col("total").asc().nullsFirst()).limit(2).select("id"), "14", "10");
    }

    @Test
    void anOrderLastsThroughSubqueriesWindowsAndCaches() {
        DataFrame numbers = session.sql("SELECT i FROM generate_series(1, 20000) AS s(i)");
        DataFrame sorted = numbers.sort(col("i").desc()).select(col("i").plus(1).as("j"));
        assertOrdered(sorted.filter(col("j").in(numbers)).limit(2), "20000", "19999");
        assertOrdered(sorted.withColumn("r", sql("rank() OVER (ORDER BY j)")).limit(1), "20001 20000");
        assertOrdered(sorted.cache().cache().offset(1).limit(2), "20000", "19999");
    }

    @Test
    void setOperationsMatchByPositionAndWidenTypes() {
        DataFrame left = session.sql("SELECT * FROM (VALUES (1), (1), (1), (2), (NULL)) AS t(a)");
        DataFrame right = session.sql("SELECT * FROM (VALUES (1.0), (1.0), (3.5), (NULL)) AS t(b)");
        assertThat(names(left.union(right))).containsExactly("a");
        assertRows(left.union(right), "1.0", "2.0", "3.5", "null");
        assertRows(left.unionAll(left).unionAll(right).aggregate(count()), "14");
        assertRows(left.intersect(right), "1.0", "null");
        assertRows(left.intersectAll(right), "1.0", "1.0", "null");
        assertRows(left.except(right), "2.0");
        assertRows(left.exceptAll(right), "1.0", "2.0");
    }

    @Test
    void sqlTextMayHoldAggregatesWindowsAndSubqueries() {
        assertRows(
                orders.groupBy(sql("customer % 2")).aggregate(sql("sum(total) + customer % 2")),
                "1 46",
                "0 7",
                "null null");
        assertRows(orders.filter(sql("row_number() OVER (PARTITION BY customer ORDER BY id DESC) = 2")), "11 1 20");
        assertRows(customers.cache().alias("c").filter(sql("""
                        EXISTS (WITH o AS MATERIALIZED (SELECT * FROM orders WHERE customer = c.id)
                                SELECT 1 FROM o WHERE total = 7)""")), "2 Bo Oslo");
    }

    @Test
    void eachExecutionSeesThePresentTablesAndOneNow() {
        DataFrame frame = customers
                .cache()
                .filter(call("now").eq(sql("current_timestamp")))
                .aggregate(count());
        assertRows(frame, "4");
        session.execute("INSERT INTO customers VALUES (5, 'Ed', 'Rome')");
        assertRows(frame, "5");
        session.execute("CREATE OR REPLACE TABLE customers AS SELECT 1 AS other");
        DataFrame stale = customers.select("name");
        assertFails(
                ErrorKind.NAME, "Unknown column \"name\"", () -> stale.execute().toList());
    }

    @Test
    void aRegisteredFrameIsAView() {
        session.execute("CREATE VIEW base AS FROM orders");
        session.register("big", session.table("base").filter(col("total").gt(9)));
        session.execute("INSERT INTO orders VALUES (16, 4, 50)");
        assertRows(session.sql("SELECT id FROM big"), "11", "12", "16");
        assertFails(ErrorKind.NAME, "already exists", () -> session.register("BIG", orders));
        assertFails(ErrorKind.NAME, "Duplicate column", () -> session.register("both", orders.crossJoin(orders)));
        assertFails(
                ErrorKind.NAME, "is not bound", () -> session.register("open", orders.select(customers.outer("id"))));
        assertFails(
                ErrorKind.INVALID,
                "cyclic",
                () -> session.execute("CREATE OR REPLACE VIEW base AS FROM big; FROM big")
                        .get(1)
                        .toList());
        session.execute("DROP VIEW big");
        assertFails(ErrorKind.NAME, "Unknown table", () -> session.table("big"));
    }

    @Test
    void longChainsBuildAndRun() {
        DataFrame one = session.sql("SELECT 1 AS n");
        DataFrame union = one;
        DataFrame stepped = one;
        for (int step = 0; step < 200; step++) {
            union = union.unionAll(one);
            stepped = stepped.withColumn("n", col("n").plus(1));
        }
        assertRows(union.aggregate(count()), "201");
        assertRows(stepped, "201");
    }

    @Test
    void showsTheFirstRows() {
        var out = new StringBuilder();
        customers.sort("id").drop("name").offset(2).show(out);
        customers.sort("id").select("name").show(out, 1);
        assertThat(out).hasToString("""
                id | city
                ---+-----
                 3 | Rome
                 4 | NULL
                name
                ----
                Ada
                (more rows follow)
                """);
    }

    @Test
    void writesAFileThatReadsBack(@TempDir Path folder) {
        Path file = folder.resolve("oslo.parquet");
        assertThat(customers.filter(col("city").eq("Oslo")).write(file, Map.of("COMPRESSION", "zstd")))
                .isEqualTo(2);
        session.register("oslo", file);
        assertRows(session.table("oslo"), "1 Ada Oslo", "2 Bo Oslo");
        assertFails(
                ErrorKind.NAME,
                "Duplicate column name \"id\"",
                () -> customers.crossJoin(orders).write(file));
        assertRows(session.table("oslo").aggregate(count()), "2");
    }
}
