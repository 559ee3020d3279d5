package dev.sheaf;

import static dev.sheaf.Expressions.all;
import static dev.sheaf.Expressions.any;
import static dev.sheaf.Expressions.col;
import static dev.sheaf.Expressions.count;
import static dev.sheaf.Expressions.exists;
import static dev.sheaf.Expressions.lit;
import static dev.sheaf.Expressions.max;
import static dev.sheaf.Expressions.not;
import static dev.sheaf.Expressions.scalar;
import static dev.sheaf.Expressions.sum;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.error.ErrorKind;
import org.junit.jupiter.api.Test;

class DataFrameSubqueryTest extends FrameFixture {
    private final DataFrame ownOrders = orders.filter(col("customer").eq(customers.outer("id")));

    @Test
    void scalarAndExistsReadTheOuterRow() {
        assertRows(
                customers.select(col("name"), scalar(ownOrders.aggregate(count())), exists(ownOrders)),
                "Ada 3 true",
                "Bo 1 true",
                "Cy 1 true",
                "Di 0 false");
        assertFails(
                ErrorKind.DATA,
                "more than one row",
                () -> rows(customers.select(scalar(ownOrders.select("id"))).execute()));
    }

    @Test
    void inAnyAndAllKnowNullAndEmptiness() {
        DataFrame buyers = orders.select("customer");
        DataFrame totals = ownOrders.select("total");
        assertRows(customers.filter(not(col("id").in(buyers))));
        assertRows(
                customers.select(col("id").in(buyers), lit(6).gt(any(totals)), lit(6).lt(all(totals))),
                "true true false",
                "true false true",
                "true null null",
                "null false true");
    }

    @Test
    void aLateralJoinTakesTheTopRowsOfEach() {
        DataFrame best =
                ownOrders.sort(col("total").desc(), col("id").asc()).limit(2).select("id");
        assertRows(customers.joinLateral(best).select("name", "orders.id"), "Ada 11", "Ada 12", "Bo 13", "Cy 14");
        assertRows(
                customers
                        .joinLateral(best, JoinType.LEFT, best.col("id").gt(12))
                        .select("name", "orders.id"),
                "Ada null",
                "Bo 13",
                "Cy 14",
                "Di null");
        assertRows(customers.joinLateral(best, JoinType.ANTI, lit(true)).select("name"), "Di");
    }

    @Test
    void aFrameMayBeCorrelatedWithItself() {
        DataFrame peers = orders.filter(col("customer").eq(orders.outer("customer")));
        assertRows(orders.filter(col("total").lt(scalar(peers.aggregate(max(col("total")))))), "10 1 5");
    }

    @Test
    void anAliasReachesPastANearerUseOfTheSameFrame() {
        DataFrame top = orders.alias("top");
        DataFrame twoAhead = orders.filter(
                col("id").eq(orders.outer("id").plus(1)).and(col("total").gt(top.outer("total"))));
        DataFrame next = orders.filter(col("id").eq(top.outer("id").plus(1))).filter(exists(twoAhead));
        assertRows(top.filter(exists(next)).select("id"), "10", "13");
    }

    @Test
    void anOuterColumnFollowsItsFrameThroughJoinsCachesAndGroups() {
        DataFrame moved = session.sql("SELECT 0 AS id")
                .crossJoin(customers.rename("id", "key").cache());
        assertRows(moved.filter(not(exists(ownOrders))).select("name"), "Di");
        assertRows(
                customers.groupBy("id").aggregate(count().plus(scalar(ownOrders.aggregate(count())))),
                "1 4",
                "2 2",
                "3 2",
                "4 1");
        assertRows(customers.aggregate(sum(scalar(ownOrders.aggregate(count())))), "5");
    }

    @Test
    void anUnboundOuterColumnNeverRuns() {
        assertFails(ErrorKind.NAME, "outer column \"id\" is not bound", () -> rows(ownOrders.execute()));
        assertFails(
                ErrorKind.NAME,
                "is not bound",
                () -> customers.drop("id").filter(exists(ownOrders)).explain());
        assertFails(
                ErrorKind.NAME,
                "is not bound",
                () -> customers.crossJoin(ownOrders).explain());
    }

    @Test
    void aCorrelatedCacheReadAtTwoDepthsIsOneSubtree() {
        DataFrame own = ownOrders.cache();
        DataFrame larger = own.filter(col("total").gt(own.outer("total")));
        DataFrame frame = customers
                .joinLateral(own.filter(not(exists(larger))).aggregate(count()))
                .drop("id", "city");
        assertRows(frame, "Ada 2", "Bo 1", "Cy 1", "Di 0");
        assertThat(frame.explain().lines().filter(line -> line.matches("SpoolExec #\\d+ cache.*")))
                .hasSize(1);
    }

    @Test
    void aCorrelatedCacheFollowsEachBinderThatItIsCopiedUnder() {
        DataFrame own = ownOrders.cache();
        Expression twice = scalar(own.unionAll(own).aggregate(count()));
        DataFrame counted =
                customers.select(col("id"), twice.as("n"), twice.plus(1).as("m"));
        DataFrame joined =
                counted.alias("a").join(counted.alias("b"), col("a.id").plus(1).eq(col("b.id")));
        assertRows(joined.select("a.n", "b.m"), "6 3", "2 3", "2 1");
    }

    @Test
    void aSqlFrameWithACorrelatedCteJoinsItself() {
        DataFrame counted = session.sql("""
                SELECT c.id, n FROM customers c, LATERAL (
                    WITH o AS MATERIALIZED (SELECT * FROM orders WHERE customer = c.id)
                    SELECT count(*) AS n FROM o, o AS p)""");
        DataFrame joined =
                counted.alias("a").join(counted.alias("b"), col("a.id").plus(1).eq(col("b.id")));
        assertRows(joined.select("a.n", "b.n"), "9 1", "1 1", "1 0");
    }
}
