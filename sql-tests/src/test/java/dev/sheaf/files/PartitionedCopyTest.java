package dev.sheaf.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.condition.OS.WINDOWS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What partitioned output keeps of a folder that exists. Kills and races are tested with {@code PendingFolder}. */
class PartitionedCopyTest extends FilesFixture {
    private static String copy(int value, String mode) {
        return "COPY (SELECT 1 AS k, " + value + " AS v) TO '@/lake' (PARTITION_BY k, " + mode + ")";
    }

    @Test
    void overwriteOrIgnoreReplacesOnlyNumberedFilesOfTheWrittenPartitions() {
        write("lake/k=1/data_0.csv", "v\n1\n");
        write("lake/k=1/data_1.csv", "v\n2\n");
        write("lake/k=1/theirs.csv", "v\n3\n");
        write("lake/k=2/data_0.csv", "v\n4\n");
        write("lake/README", "mine");
        run(copy(5, "APPEND"));

        run(copy(6, "OVERWRITE_OR_IGNORE"));

        assertThat(rows("SELECT v FROM '@/lake/*/*.csv' ORDER BY v")).isEqualTo("3 / 4 / 5 / 6");
        assertThat(folder.resolve("lake").toFile().list()).containsExactlyInAnyOrder("README", "k=1", "k=2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"APPEND", "OVERWRITE_OR_IGNORE"})
    void otherKeysAreRefused(String mode) {
        run(copy(1, mode));
        assertFails("COPY (SELECT 1 AS k, 2 AS v) TO '@/lake' (PARTITION_BY v, " + mode + ")")
                .hasMessageContaining("partitioned by [k], not by [v]");
        assertThat(folder.resolve("lake").toFile().list()).containsExactly("k=1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"APPEND", "OVERWRITE_OR_IGNORE"})
    void nothingIsWrittenThroughALink(String mode) throws IOException {
        write("elsewhere/data_0.csv", "v\n1\n");
        Files.createDirectory(folder.resolve("lake"));
        Files.createSymbolicLink(folder.resolve("lake/k=1"), folder.resolve("elsewhere"));

        assertFails(copy(2, mode)).hasMessageContaining("k=1 is a link");

        assertThat(rows("FROM '@/elsewhere'")).isEqualTo("1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"APPEND", "OVERWRITE", "OVERWRITE_OR_IGNORE"})
    @DisabledOnOs(WINDOWS)
    void permissionsStay(String mode) throws IOException {
        run(copy(1, "OVERWRITE"));
        assertPermissionsStay(
                Map.of("lake", "rwxr-x---", "lake/k=1", "rwx------", "lake/k=1/data_0.csv", "rw-r-----"),
                copy(2, mode));
    }

    @Test
    @DisabledOnOs(WINDOWS)
    void anEmptyFolderAndASingleFileKeepTheirPermissions() throws IOException {
        Files.createDirectory(folder.resolve("lake"));
        write("a.csv", "");
        write("a.parquet", "");
        assertPermissionsStay(
                Map.of("lake", "rwxr-x---", "a.csv", "rw-r-----", "a.parquet", "r--------"),
                copy(1, "FORMAT csv") + "; COPY (SELECT 1) TO '@/a.csv'; COPY (SELECT 1) TO '@/a.parquet'");
    }

    private void assertPermissionsStay(Map<String, String> permissions, String script) throws IOException {
        for (var entry : permissions.entrySet()) {
            Files.setPosixFilePermissions(
                    folder.resolve(entry.getKey()), PosixFilePermissions.fromString(entry.getValue()));
        }
        run(script);
        for (var entry : permissions.entrySet()) {
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(folder.resolve(entry.getKey()))))
                    .as(entry.getKey())
                    .isEqualTo(entry.getValue());
        }
    }
}
