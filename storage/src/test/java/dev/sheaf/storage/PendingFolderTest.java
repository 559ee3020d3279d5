package dev.sheaf.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Writers share nothing but the file system, so threads race here as processes do. A file's size names its writer. */
class PendingFolderTest {
    private static final int PARTITIONS = 6;
    private static final int WRITERS = 3;
    private static final int ROUNDS = 15;
    private static final String WORK = ".sheaf-commit/statement/";

    private final LocalStorage storage = new LocalStorage();
    private Path lake;

    @BeforeEach
    void chooseFolder(@TempDir Path folder) {
        lake = folder.resolve("lake");
    }

    /** Each state that a kill can leave of an overwrite of k=1 and k=2 (size 1) by k=2 and k=3 (size 2). */
    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            k=1/data_0.csv k=2/data_0.csv; OVERWRITE/;  k=2 k=3; ''
            k=2/data_0.csv;                OVERWRITE/x; k=2 k=3; ''
            '';                            OVERWRITE/;  k=2 k=3; ''
            '';                            '';          k=2 k=3; ''
            '';                            '';          k=3;     k=2
            '';                            '';          '';      k=2 k=3
            """)
    void theNextReaderFinishesAKilledOverwrite(String old, String bin, String staged, String placed)
            throws IOException {
        for (String location : List.of("", "/*/*.csv", "/k=3", "/k=3/*.csv", "/k=2/data_0.csv", "/k=3/data_0.csv")) {
            Folders.deleteAll(lake);
            create("", old, "", 1);
            create(WORK, bin, "", 1);
            create(WORK, "new/", "", 0);
            create(WORK + "new/", staged, "/data_0.csv.staged", 2);
            create("", placed, "/data_0.csv", 2);

            assertThat(storage.list(lake + location)).as(location).allMatch(file -> file.size() == 2);

            assertThat(lake.toFile().list()).as(location).containsExactlyInAnyOrder("k=2", "k=3");
            assertThat(filesByWriter()).isEqualTo(Map.of(2L, 2L));
        }
    }

    @Test
    void theNextWriterFinishesAKilledOverwriteFirst() throws IOException {
        create("", "k=1/data_0.csv", "", 1);
        create(WORK, "OVERWRITE/ new/k=2/data_0.csv.staged", "", 2);
        write(WriteMode.APPEND, 3);
        assertThat(filesByWriter()).isEqualTo(Map.of(2L, 1L, 3L, (long) PARTITIONS));
    }

    @Test
    void aKillBeforeTheDecisionChangesNothing() throws IOException {
        write(WriteMode.CREATE, 1);
        try (var killed = new PendingFolder(lake, WriteMode.OVERWRITE)) {
            stage(killed, 2);
            write(WriteMode.APPEND, 3);
            assertThat(filesByWriter()).containsOnlyKeys(1L, 3L);
        }
    }

    @Test
    void aCommitTouchesNothingButPartitions() throws IOException {
        create("", "notes.txt mine/a.csv", "", 1);
        create(WORK, "OVERWRITE/ new/notes.txt new/mine/a.csv", "", 2);
        assertThat(filesByWriter()).isEqualTo(Map.of(1L, 2L));
    }

    @Test
    void ofTwoThatCreateATableTheSecondFails() throws IOException {
        try (var second = new PendingFolder(lake, WriteMode.CREATE)) {
            stage(second, 2);
            write(WriteMode.CREATE, 1);
            assertThatThrownBy(second::publish).hasMessageContaining("not empty");
        }
        assertThat(filesByWriter()).containsOnlyKeys(1L);
    }

    @Test
    void twoAppendsMayBothFindNoTable() throws IOException {
        try (var second = new PendingFolder(lake, WriteMode.APPEND)) {
            stage(second, 2);
            write(WriteMode.APPEND, 1);
            second.publish();
        }
        assertThat(filesByWriter()).containsOnlyKeys(1L, 2L);
    }

    @ParameterizedTest
    @EnumSource(names = {"APPEND", "OVERWRITE", "OVERWRITE_OR_IGNORE"})
    void readersSeeEachOfManyWritersWholeOrNotAtAll(WriteMode mode) throws Exception {
        write(WriteMode.CREATE, 0);
        try (ExecutorService threads = Executors.newFixedThreadPool(WRITERS)) {
            var writes = new ArrayList<Future<?>>();
            for (int i = 1; i <= WRITERS * ROUNDS; i++) {
                int writer = i;
                writes.add(threads.submit((Callable<Void>) () -> {
                    write(mode, writer);
                    return null;
                }));
            }
            while (!writes.stream().allMatch(Future::isDone)) {
                assertThat(filesByWriter().values()).containsOnly((long) PARTITIONS);
            }
            for (Future<?> write : writes) {
                write.get();
            }
        }
        assertThat(filesByWriter()).hasSize(mode == WriteMode.APPEND ? WRITERS * ROUNDS + 1 : 1);
        assertThat(lake.toFile().list()).hasSize(PARTITIONS);
    }

    private void write(WriteMode mode, int size) throws IOException {
        try (var folder = new PendingFolder(storage.target(lake.toString()), mode)) {
            stage(folder, size);
            folder.publish();
        }
    }

    private static void stage(PendingFolder folder, int size) throws IOException {
        for (int key = 0; key < PARTITIONS; key++) {
            Files.write(folder.newPath(List.of("k=" + key), ".csv"), new byte[size]);
        }
    }

    /** Files, and folders for the names that end in a slash. */
    private void create(String prefix, String names, String suffix, int size) throws IOException {
        for (String name : names.isEmpty() ? new String[0] : names.split(" ", -1)) {
            Path path = lake.resolve(prefix + name + suffix);
            Files.createDirectories(name.endsWith("/") ? path : path.getParent());
            if (!name.endsWith("/")) {
                Files.write(path, new byte[size]);
            }
        }
    }

    private Map<Long, Long> filesByWriter() {
        return storage.list(lake.toString()).stream()
                .collect(Collectors.groupingBy(StoredFile::size, Collectors.counting()));
    }
}
