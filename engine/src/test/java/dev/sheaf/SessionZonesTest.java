package dev.sheaf;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

/** Sessions of one database in different zones, whose queries are admitted together. */
class SessionZonesTest {
    private static final String DAYS =
            "SELECT min(day)::VARCHAR || ' ' || count(*) FROM days WHERE day < DATE '1970-01-02'";

    @Test
    void eachGetsItsOwnAnswer() {
        Map<String, String> answers = Map.of(
                "UTC", "1970-01-01 86400", "America/New_York", "1969-12-31 104400", "Asia/Tokyo", "1970-01-01 54000");
        try (Database database = Sheaf.database();
                Session owner = database.connect();
                ExecutorService clients = Executors.newCachedThreadPool()) {
            owner.execute("CREATE TABLE e AS SELECT to_timestamp(i) AS at FROM range(200000) AS r(i);"
                            + "CREATE VIEW days AS SELECT at::DATE AS day FROM e; SET threads = 1")
                    .close();
            List<Future<?>> runs = new ArrayList<>();
            answers.forEach((zone, answer) -> runs.add(clients.submit(() -> {
                try (Session session = database.connect()) {
                    session.set("sharing", "always");
                    session.set("timezone", zone);
                    for (int round = 0; round < 10; round++) {
                        assertThat(session.sql(DAYS)
                                        .execute()
                                        .toList()
                                        .getFirst()
                                        .getString(0))
                                .isEqualTo(answer);
                    }
                }
            })));
            runs.forEach(run -> assertThat(run).succeedsWithin(Duration.ofMinutes(1)));
        }
    }

    @Test
    void aFrameAndAPreparedStatementFollowTheZoneOfEachRun() {
        try (Session session = Sheaf.open()) {
            DataFrame frame = session.sql("SELECT to_timestamp(0) AS at").select(Expressions.sql("hour(at)"));
            Prepared prepared = session.prepare("SELECT hour(to_timestamp(?))");
            for (Map.Entry<String, Long> zone : List.of(Map.entry("UTC", 0L), Map.entry("Asia/Tokyo", 9L))) {
                session.set("timezone", zone.getKey());
                assertThat(frame.execute().toList().getFirst().getLong(0)).isEqualTo(zone.getValue());
                assertThat(prepared.execute(0).toList().getFirst().getLong(0)).isEqualTo(zone.getValue());
            }
        }
    }
}
