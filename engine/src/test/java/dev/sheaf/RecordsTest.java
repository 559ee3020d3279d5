package dev.sheaf;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.error.ErrorKind;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class RecordsTest extends SessionFixture {
    private enum Size {
        SMALL,
        LARGE
    }

    private record Place(String city, double latitude) {}

    private record Sale(
            long id,
            @Nullable Integer units,
            BigDecimal unitPrice,
            Size size,
            Instant time,
            Duration delay,
            UUID token,
            List<Place> route,
            Map<String, LocalDate> dates) {}

    private record Total(int saleCount, String label) {}

    record Positive(int n) {
        Positive {
            if (n <= 0) {
                throw new IllegalArgumentException("not positive");
            }
        }
    }

    private record Tree(List<Tree> children) {}

    private record Holder(Thread thread) {}

    private static Sale sale(int i) {
        return new Sale(
                i,
                i % 3 == 0 ? null : i,
                BigDecimal.valueOf(i, 2),
                Size.values()[i % 2],
                Instant.ofEpochMilli(-i),
                Duration.ofMillis(-i),
                new UUID(i, 1),
                Collections.nCopies(i % 3, new Place("Łódź", i)),
                Map.of("due", LocalDate.ofEpochDay(i)));
    }

    @Test
    void recordsComeBackAsTheyWent() {
        List<Sale> sales = IntStream.range(0, 5000).mapToObj(RecordsTest::sale).toList();
        session.register("sale", Sale.class, sales);
        assertThat(session.table("sale").execute().toList(Sale.class)).isEqualTo(sales);
        assertThat(session.table("sale").columns()).contains(new Column("unitPrice", "DECIMAL(4,2)"));
    }

    @Test
    void noRecordsStillMakeATable() {
        session.register("total", Total.class, List.of());
        session.execute("INSERT INTO total VALUES (1, 'one')");
        assertThat(session.table("total").execute().rows(Total.class)).containsExactly(new Total(1, "one"));
    }

    @Test
    void componentsTakeColumnsByName() {
        assertThat(session.sql("SELECT 'a' AS LABEL, 0 AS other, count(*) AS sale_count")
                        .execute()
                        .toList(Total.class))
                .containsExactly(new Total(1, "a"));
    }

    @Test
    void aRowThatDoesNotFitNamesTheComponent() {
        assertFails(ErrorKind.NAME, "No column matches Positive.n", () -> positives("SELECT 1 AS m"));
        assertFails(ErrorKind.NAME, "Several columns match Positive.n", () -> positives("SELECT 1 AS n, 2 AS n"));
        assertFails(ErrorKind.DATA, "NULL as int for Positive.n", () -> positives("SELECT NULL AS n"));
        assertFails(ErrorKind.DATA, "2.5 as Integer for Positive.n", () -> positives("SELECT 2.5 AS n"));
        assertFails(ErrorKind.EXTENSION, "not positive", () -> positives("SELECT 0 AS n"));
    }

    private List<Positive> positives(String sql) {
        return session.sql(sql).execute().toList(Positive.class);
    }

    @Test
    void whatCannotBeATableLeavesNone() {
        assertFails(ErrorKind.UNSUPPORTED, "contains itself", () -> session.register("t", Tree.class, List.of()));
        assertFails(ErrorKind.UNSUPPORTED, "(in Holder.thread)", () -> session.register("t", Holder.class, List.of()));
        session.set("memory_limit", "1MB");
        List<Total> many = IntStream.range(0, 200_000)
                .mapToObj(i -> new Total(i, "label " + i))
                .toList();
        assertFails(ErrorKind.RESOURCE, "memory_limit", () -> session.register("t", Total.class, many));
        assertThat(session.execute("SHOW TABLES").get(0).toList()).isEmpty();
    }
}
