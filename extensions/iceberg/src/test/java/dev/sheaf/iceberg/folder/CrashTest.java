package dev.sheaf.iceberg.folder;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.contentOf;

import dev.sheaf.Session;
import dev.sheaf.database.DatabaseInstance;
import dev.sheaf.database.result.Cancellation;
import dev.sheaf.exec.memory.MemoryBudget;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** With {@code -Dkills=200}, so many processes are killed at random, and one at every step of a commit. */
class CrashTest extends FolderFixture {
    private static final int KILLS = Integer.getInteger("kills", 2);
    private static final boolean IS_THOROUGH = KILLS >= 200;
    private static final int KILLED = 137;

    private final Random random = new Random();

    @BeforeEach
    void createTables() {
        run(Teller.TABLES + ";" + Teller.transaction(0, 1));
    }

    /** The number of a teller's transactions, each of which must be whole. */
    private static int committed(Session reader, int teller) {
        int n = Integer.parseInt(rows(reader, "SELECT n FROM total WHERE teller = " + teller));
        assertThat(rows(reader, "SELECT n FROM entry WHERE teller = %d ORDER BY n".formatted(teller)))
                .isEqualTo(Teller.entries(n));
        return n;
    }

    /** A copy at each step is what a kill leaves. Without the files that were not forced, it is what a power cut may. */
    @Test
    void theFolderIsWholeAtEveryStepOfACommit() throws IOException {
        closeAll();
        var images = new ArrayList<Path>();
        SteppedDisk.Step takeImage = () -> {
            images.add(scratch.resolve("image" + images.size()));
            copy(folder, images.getLast());
        };
        var disk = new SteppedDisk(takeImage);
        try (DatabaseInstance database = disk.open(folder, new MemoryBudget(1 << 28))) {
            database.connect().execute(Teller.transaction(0, 2), new Cancellation());
            takeImage.take();
        }
        assertThat(images).hasSizeGreaterThan(20);
        for (String file : disk.created) {
            if (!disk.forced.contains(file)) {
                Files.deleteIfExists(images.getLast().resolve(folder.relativize(Path.of(file))));
            }
        }
        for (Path image : images) {
            assertThat(committed(connect(image), 0)).isEqualTo(image.equals(images.getLast()) ? 2 : 1);
            closeAll();
        }
    }

    @Test
    void aProcessThatDiesInACommitLeavesOnlyWhatVacuumRemoves() throws Exception {
        run("VACUUM");
        List<Path> before = filesIn(folder.resolve("tables"));
        int step = IS_THOROUGH ? 0 : 10 + random.nextInt(10);
        do {
            closeAll();
            try (var teller = new Teller(folder, 0, 2, 1, step)) {
                int acknowledged = teller.awaitEnd();
                reopen();
                assertThat(committed(session, 0)).as("After step %d", step).isEqualTo(acknowledged);
                if (acknowledged == 2) {
                    assertThat(step).isGreaterThan(20);
                    return;
                }
                assertThat(teller.exitValue()).as(this::errors).isEqualTo(KILLED);
            }
            run("VACUUM");
            assertThat(filesIn(folder.resolve("tables")))
                    .as("After step %d", step)
                    .isEqualTo(before);
            step++;
        } while (IS_THOROUGH);
    }

    @Test
    void whatWasAcknowledgedSurvivesAKillAtAnyMoment() throws Exception {
        int committed = 1;
        for (int kill = 0; kill < KILLS; kill++) {
            closeAll();
            try (var teller = new Teller(folder, 0, committed + 1, 1000, Teller.NEVER)) {
                assertThat(teller.awaitCommit()).as(this::errors).isTrue();
                Thread.sleep(random.nextInt(800));
                teller.kill();
                int acknowledged = teller.awaitEnd();
                assertThat(errors()).doesNotContain("Exception");
                reopen();
                committed = committed(session, 0);
                assertThat(committed).isBetween(acknowledged, acknowledged + 1);
            }
        }
        run("OPTIMIZE entry; OPTIMIZE total; VACUUM");
        assertThat(files(".parquet")).hasSize(2);
        assertThat(committed(session, 0)).isEqualTo(committed);
    }

    @Test
    void fourProcessesAllSucceedAndRemoveNothingUnderAReader() throws Exception {
        int each = IS_THOROUGH ? 60 : 6;
        run("BEGIN; FROM total");
        var tellers = new ArrayList<Teller>();
        try {
            for (int id = 0; id < Teller.ALL; id++) {
                tellers.add(new Teller(folder, id, id == 0 ? 2 : 1, id == 0 ? each - 1 : each, Teller.NEVER));
            }
            // By its fourth commit, this one has run VACUUM.
            for (int commit = 0; commit < 4; commit++) {
                assertThat(tellers.get(1).awaitCommit()).as(this::errors).isTrue();
            }
            assertThat(committed(session, 0)).isEqualTo(1);
            run("COMMIT");
            for (Teller teller : tellers) {
                assertThat(teller.awaitEnd()).as(this::errors).isEqualTo(each);
                assertThat(teller.exitValue()).as(this::errors).isZero();
            }
        } finally {
            tellers.forEach(Teller::close);
        }
        assertThat(IntStream.range(0, Teller.ALL).map(id -> committed(session, id)))
                .containsOnly(each);
        assertThat(rows("SELECT n FROM total WHERE teller = " + Teller.ALL))
                .isEqualTo(String.valueOf(Teller.ALL * each - 1));
    }

    private String errors() {
        return contentOf(Teller.errorsOf(folder).toFile());
    }
}
