package dev.sheaf;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Two small tables with NULLs, a customer without orders and an order without a customer. */
abstract class FrameFixture extends SessionFixture {
    final DataFrame customers = table("customers", """
            (1, 'Ada', 'Oslo'), (2, 'Bo', 'Oslo'), (3, 'Cy', 'Rome'), (4, 'Di', NULL)) AS t(id, name, city)""");

    final DataFrame orders = table("orders", """
            (10, 1, 5), (11, 1, 20), (12, 1, 20), (13, 2, 7), (14, 3, NULL), (15, NULL, 9)) AS t(id, customer, total)""");

    private DataFrame table(String name, String rows) {
        session.execute("CREATE TABLE " + name + " AS SELECT * FROM (VALUES " + rows);
        return session.table(name);
    }

    /** Each row as its values with spaces between them. */
    static List<String> rows(Result result) {
        return result.toList().stream()
                .map(row -> IntStream.range(0, row.size())
                        .mapToObj(column -> String.valueOf(row.getString(column)))
                        .collect(Collectors.joining(" ")))
                .toList();
    }

    static void assertRows(DataFrame frame, String... expected) {
        assertThat(rows(frame.execute())).containsExactlyInAnyOrder(expected);
    }

    static void assertOrdered(DataFrame frame, String... expected) {
        assertThat(rows(frame.execute())).containsExactly(expected);
    }

    static List<String> names(DataFrame frame) {
        return frame.columns().stream().map(Column::name).toList();
    }
}
