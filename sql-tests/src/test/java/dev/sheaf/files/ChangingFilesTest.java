package dev.sheaf.files;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.UserFunction;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A file that changes gives the rows of one version, or an error that names it. */
class ChangingFilesTest extends FilesFixture {
    private static final int ROWS = 100_000;

    enum Change {
        REPLACE,
        OVERWRITE,
        TRUNCATE,
        DELETE
    }

    /** The two versions have the same layout, so nothing but their values tells them apart. */
    private void writeVersions(String extension) {
        String options = extension.equals("parquet") ? " (COMPRESSION uncompressed, ROW_GROUP_SIZE 50000)" : "";
        for (int version = 1; version <= 2; version++) {
            run("COPY (SELECT " + version + "000000000 + i AS n FROM range(" + ROWS + ") s(i)) TO '@/v" + version + "."
                    + extension + "'" + options);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"parquet", "csv", "arrow", "json"})
    void duringAndBetweenQueries(String extension) throws IOException {
        writeVersions(extension);
        Path file = folder.resolve("t." + extension);
        Path second = folder.resolve("v2." + extension);
        var pending = new AtomicReference<Change>();
        session.set("threads", "1");
        session.register("changing", UserFunction.scalar(Long.class, Long.class, value -> {
            apply(pending.getAndSet(null), file, second);
            return value;
        }));
        String query = "SELECT count(*), min(n) / 1000000000, max(changing(n)) / 1000000000 FROM '" + file + "'";
        for (Change change : Change.values()) {
            Files.copy(folder.resolve("v1." + extension), file, StandardCopyOption.REPLACE_EXISTING);
            Files.setLastModifiedTime(file, FileTime.fromMillis(0));
            pending.set(change);
            assertThat(rowsOrError(query))
                    .as("During %s", change)
                    .satisfiesAnyOf(
                            outcome -> assertThat(outcome).isEqualTo(ROWS + "|1|1"),
                            outcome -> assertThat(outcome).contains(file.toString()));
            assertThat(pending.get()).isNull();
            if (change == Change.REPLACE || change == Change.OVERWRITE) {
                assertThat(rows(query)).as("After %s", change).isEqualTo(ROWS + "|2|2");
            } else {
                // Text that is cut between two rows is a shorter file.
                assertThat(rowsOrError(query)).as("After %s", change).doesNotStartWith(ROWS + "|");
            }
        }
    }

    private String rowsOrError(String query) {
        try {
            return rows(query);
        } catch (SheafException e) {
            assertThat(e.kind()).as(e.getMessage()).isIn(ErrorKind.FILE, ErrorKind.DATA);
            return e.getMessage();
        }
    }

    private static void apply(Change change, Path file, Path second) {
        try {
            switch (change) {
                case null -> {}
                case REPLACE ->
                    Files.move(Files.copy(second, file.resolveSibling("draft")), file, StandardCopyOption.ATOMIC_MOVE);
                case OVERWRITE -> Files.write(file, Files.readAllBytes(second), StandardOpenOption.WRITE);
                case TRUNCATE -> Files.write(file, Arrays.copyOf(Files.readAllBytes(file), 20_000));
                case DELETE -> Files.delete(file);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
