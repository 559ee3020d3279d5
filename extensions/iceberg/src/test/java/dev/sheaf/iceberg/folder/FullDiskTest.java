package dev.sheaf.iceberg.folder;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.database.ClientContext;
import dev.sheaf.database.DatabaseInstance;
import dev.sheaf.database.result.Cancellation;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.storage.WriteOnceStorage;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.junit.jupiter.api.Test;

class FullDiskTest extends FolderFixture {
    private static final String STATE = "SELECT sum(i), (SELECT count(*) FROM u) FROM t";

    private final List<String> created = new ArrayList<>();
    private final List<String> forced = new ArrayList<>();
    private int stepsLeft;

    @Test
    void aFailureAtAnyStepChangesNothing() {
        run("CREATE TABLE t AS FROM range(4) r(i); CREATE TABLE u (i BIGINT)");
        List<Path> before = filesIn(folder);
        var budget = new MemoryBudget(1 << 28);
        try (var database = new DatabaseInstance(
                InstantSource.system(), budget, host -> FolderProvider.open(folder, host, FillingDisk::new))) {
            ClientContext writer = database.connect();
            for (int steps = 0; !commits(writer, steps); steps++) {
                assertThat(filesIn(folder)).isEqualTo(before);
                assertThat(rows(STATE)).isEqualTo("6|0");
            }
        }
        assertThat(budget.used()).isZero();
        assertThat(rows(STATE)).isEqualTo("16|1");
        assertThat(created).hasSizeGreaterThan(8);
        assertThat(forced).containsExactlyInAnyOrderElementsOf(created);
    }

    private boolean commits(ClientContext writer, int steps) {
        stepsLeft = steps;
        created.clear();
        forced.clear();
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

    private final class FillingDisk implements WriteOnceStorage {
        private final WriteOnceStorage disk;

        FillingDisk(WriteOnceStorage disk) {
            this.disk = disk;
        }

        private void step() throws IOException {
            if (stepsLeft-- <= 0) {
                throw new IOException("No space left on device");
            }
        }

        @Override
        public OutputStream create(String location) throws IOException {
            step();
            created.add(location);
            return new FilterOutputStream(disk.create(location)) {
                @Override
                public void write(byte[] bytes, int offset, int length) throws IOException {
                    step();
                    out.write(bytes, offset, length);
                }
            };
        }

        @Override
        public void force(Collection<String> locations) throws IOException {
            step();
            disk.force(locations);
            forced.addAll(locations);
        }

        @Override
        public void delete(String location) throws IOException {
            disk.delete(location);
        }
    }
}
