package dev.sheaf.iceberg.folder;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.database.ClientContext;
import dev.sheaf.database.DatabaseInstance;
import dev.sheaf.database.result.Cancellation;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.memory.MemoryBudget;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class FullDiskTest extends FolderFixture {
    private static final String STATE = "SELECT sum(i), (SELECT count(*) FROM u) FROM t";

    private int stepsLeft;
    private final SteppedDisk disk = new SteppedDisk(() -> {
        if (stepsLeft-- <= 0) {
            throw new IOException("No space left on device");
        }
    });

    @Test
    void aFailureAtAnyStepChangesNothing() {
        run("CREATE TABLE t AS FROM range(4) r(i); CREATE TABLE u (i BIGINT)");
        List<Path> before = filesIn(folder);
        var budget = new MemoryBudget(1 << 28);
        try (DatabaseInstance database = disk.open(folder, budget)) {
            ClientContext writer = database.connect();
            for (int steps = 0; !commits(writer, steps); steps++) {
                assertThat(filesIn(folder)).isEqualTo(before);
                assertThat(rows(STATE)).isEqualTo("6|0");
            }
        }
        assertThat(budget.used()).isZero();
        assertThat(rows(STATE)).isEqualTo("16|1");
        assertThat(disk.created).hasSizeGreaterThan(8);
        assertThat(disk.forced).containsExactlyInAnyOrderElementsOf(disk.created);
    }

    private boolean commits(ClientContext writer, int steps) {
        stepsLeft = steps;
        disk.created.clear();
        disk.forced.clear();
        try {
            writer.execute(
                    "BEGIN; UPDATE t SET i = 11 WHERE i = 1; INSERT INTO u VALUES (1); COMMIT", new Cancellation());
            return true;
        } catch (SheafException e) {
            assertThat(e.sqlState()).as(e.getMessage()).isEqualTo("53100");
            writer.catalog().rollback();
            return false;
        }
    }

    @Test
    void optimizeLosesNothingAndVacuumMakesRoom() {
        run(
                "CREATE TABLE t AS FROM range(4) r(i); INSERT INTO t FROM t; CREATE TABLE u AS FROM t; CREATE OR REPLACE TABLE u (i BIGINT)");
        try (DatabaseInstance database = disk.open(folder, new MemoryBudget(1 << 28))) {
            ClientContext writer = database.connect();
            for (String statement : List.of("OPTIMIZE t", "VACUUM")) {
                assertThatThrownBy(() -> writer.execute(statement, new Cancellation()))
                        .hasMessageContaining("No space left");
            }
        }
        assertThat(files(".parquet")).hasSize(2);
        assertThat(rows(STATE)).isEqualTo("12|0");
    }
}
