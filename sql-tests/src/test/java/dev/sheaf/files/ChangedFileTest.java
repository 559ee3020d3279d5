package dev.sheaf.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.condition.OS.WINDOWS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.FileTime;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@DisabledOnOs(value = WINDOWS, disabledReason = "Java gives no change time there")
class ChangedFileTest extends FilesFixture {
    @ParameterizedTest
    @CsvSource({"parquet, (COMPRESSION none)", "csv, ''", "jsonl, ''", "arrow, ''"})
    void aFileThatKeepsItsSizeTimeAndInodeIsReadAfresh(String extension, String options) throws IOException {
        String name = "t." + extension;
        run("COPY (SELECT 100 AS a, 200 AS b) TO '@/1" + name + "' " + options);
        run("COPY (SELECT 600 AS b, 500 AS a) TO '@/2" + name + "' " + options);
        assertThat(folder.resolve("1" + name)).hasSize(Files.size(folder.resolve("2" + name)));

        for (int version : new int[] {1, 2, 1}) {
            write(name, Files.readAllBytes(folder.resolve(version + name)));
            Files.setLastModifiedTime(folder.resolve(name), FileTime.fromMillis(1_600_000_000_000L));
            assertThat(rows("SELECT min(a) FROM '@/" + name + "'")).isEqualTo(version == 1 ? "100" : "500");
        }
    }
}
