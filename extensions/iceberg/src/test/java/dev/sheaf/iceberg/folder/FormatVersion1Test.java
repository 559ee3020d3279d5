package dev.sheaf.iceberg.folder;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** A folder that an earlier release wrote, which every later one must open. {@code made-by.sql} says what it holds. */
class FormatVersion1Test extends FolderFixture {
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
