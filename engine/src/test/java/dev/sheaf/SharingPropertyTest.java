package dev.sheaf;

import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Random batches give the same answers whatever is shared. {@code -Dsharing.batches} runs more of them. */
class SharingPropertyTest extends SharingFixture {
    private static final List<String> FILTERS = List.of(
            "true",
            "val < 500",
            "val >= 300",
            "city = 'oslo'",
            "city IS NULL",
            "parts > 0",
            "id BETWEEN 3000 AND 9000",
            "id > 8000",
            "id < 0",
            "val < 100 OR city = 'lima'",
            "parts <> 0 AND id % parts = 0",
            "device IN (1, 2, 3)",
            "val IS DISTINCT FROM 7");
    private static final List<String> MEASURES = List.of(
            "count(*)",
            "sum(val)",
            "avg(amount)",
            "min(note)",
            "max(id)",
            "count(DISTINCT device)",
            "sum(amount * (1 - 0.1 * parts))",
            "sum(val) FILTER (WHERE parts = 2)",
            "median(val)");
    private static final List<String> KEYS = List.of("city", "parts", "device", "id % 3", "city, parts");

    private final Random random = new Random(4);

    @Test
    void everySettingGivesTheSameAnswers() {
        for (int batch = 0; batch < Integer.getInteger("sharing.batches", 40); batch++) {
            session.set("threads", Integer.toString(1 + random.nextInt(4)));
            assertSameAnswers(
                    Stream.generate(this::query).limit(2 + random.nextInt(7)).toArray(String[]::new));
        }
    }

    private String query() {
        String key = pick(KEYS);
        return switch (random.nextInt(9)) {
            case 0, 1 -> "SELECT " + pick(MEASURES) + ", " + pick(MEASURES) + rows();
            case 2, 3, 4 -> "SELECT " + key + ", " + pick(MEASURES) + rows() + " GROUP BY " + key;
            case 5 -> "SELECT id, val" + rows() + " ORDER BY val DESC, id LIMIT " + random.nextInt(9);
            case 6 -> "SELECT id" + rows() + " AND val > 990 UNION ALL SELECT device" + rows() + " AND val < 9";
            case 7 ->
                "SELECT count(*)" + rows() + " AND id " + pick(List.of("IN", "NOT IN")) + " (SELECT val" + rows() + ")";
            default ->
                "SELECT count(*)" + rows()
                        + " AND amount > (SELECT avg(amount) FROM readings x WHERE x.parts = r.parts)";
        };
    }

    private String rows() {
        String source = pick(List.of(
                "",
                "",
                "",
                " JOIN devices USING (device)",
                " JOIN devices USING (device)",
                " LEFT JOIN devices USING (device)"));
        String onDevices = source.isEmpty() ? "" : pick(List.of("", " AND tier > 1", " AND model = 'm0'"));
        return " FROM readings r" + source + " WHERE (" + pick(FILTERS) + ") AND ("
                + pick(random.nextBoolean() ? FILTERS : List.of("true")) + ")" + onDevices;
    }

    private String pick(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
