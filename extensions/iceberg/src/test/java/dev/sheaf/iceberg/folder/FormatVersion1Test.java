package dev.sheaf.iceberg.folder;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.Database;
import dev.sheaf.Session;
import dev.sheaf.Sheaf;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import org.junit.jupiter.api.Test;

/** Folders that an earlier release wrote, which every later one must open. The scripts beside them say what they hold. */
class FormatVersion1Test extends FolderFixture {
    @Test
    void streamsSummariesAndRulesComeBack() throws IOException, URISyntaxException {
        folder = scratch.resolve("monitor");
        copy(Path.of(getClass().getResource("/format-1/monitor").toURI()), folder);
        try (Database database = Sheaf.database(folder, InstantSource.fixed(Instant.parse("2040-01-01T00:00:00Z")))) {
            Session later = database.connect();
            later.runDueQueries();
            assertThat(rows(later, "SELECT v, host, n FROM m, counts ORDER BY v"))
                    .isEqualTo("10|a|2 / 30|a|2");
            run(later, "INSERT INTO m VALUES ('2026-01-06 12:00', 1, 'c')");
            assertThat(rows(later, """
                    SELECT day(window_end), odd, n, total, mean, round(spread, 2), top, middle, kinds, sketch_quantile(k, 1), round(sketch_quantile(d, 1))
                    FROM daily ORDER BY 1, 2"""))
                    .isEqualTo("2|0|3|12|4.0|2.67|6|4.0|3|6.0|6.0 / 2|1|3|9|3.0|2.67|5|3.0|3|5.0|5.0"
                            + " / 5|0|1|10|10.0|0.0|10|10.0|1|10.0|10.0 / 6|0|1|30|30.0|0.0|30|30.0|1|30.0|30.0");
        }
    }

    @Test
    void opensWholeAndTakesChanges() throws IOException, URISyntaxException {
        folder = scratch.resolve("shop");
        copy(Path.of(getClass().getResource("/format-1/shop").toURI()), folder);
        reopen();

        assertThat(rows("SELECT table_name FROM information_schema.tables ORDER BY 1"))
                .isEqualTo("client / kinds / plain / sale / total / typed");
        assertThat(rows("FROM kinds"))
                .isEqualTo("true|-2|1.5|nan|1234567890123456789.012|1969-12-31|01:02:03.000004"
                        + "|2020-01-01 00:00:00.000000001|2026-03-01 10:00:00+00|1 month -2 days|\\x00a"
                        + "|00000000-0000-0000-0000-000000000001|{\"a\":1}|[{'k': {x='03:00:00'}}, NULL]");
        assertThat(rows("SELECT typeof(s), typeof(i), typeof(j), typeof(nested[1].k['x']) FROM kinds"))
                .isEqualTo("SMALLINT|INTERVAL|JSON|INTERVAL");
        assertThat(rows("SELECT id, amount, note FROM sale WHERE sold >= '2024-02-01' ORDER BY id"))
                .isEqualTo("3|30|none / 4|7|none / 5|50|none");
        assertThat(rows("SELECT sum(cents), min(note) FROM sale AT (VERSION => 1)"))
                .isEqualTo("150|x");
        assertThat(rows("SELECT scaled(amount), id FROM total, dear(50)")).isEqualTo("234|5");

        run("INSERT INTO crm.client (name, age) VALUES ('Bo', 2); DELETE FROM sale WHERE id = 1");
        assertFails("INSERT INTO crm.client (name) VALUES ('ANN')").hasMessageContaining("Duplicate key");
        assertFails("INSERT INTO crm.client (name, age) VALUES ('Cy', -1)").hasMessageContaining("CHECK");
        assertFails("INSERT INTO sale (id) VALUES (2)").hasMessageContaining("Duplicate key");
        reopen();
        assertThat(rows("FROM crm.client WHERE tier >= 'gold'::crm.tier ORDER BY tier, id"))
                .isEqualTo("1|Łucja|gold|3|36|100 / 2|ann|bronze|NULL|NULL|97 / 3|Bo|bronze|2|24|94");
        assertThat(rows("FROM total")).isEqualTo("107");
    }
}
