package dev.sheaf.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sheaf.error.SheafException;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocalStorageTest {
    @TempDir
    Path folder;

    private final Storage storage = new LocalStorage();

    @BeforeEach
    void createFiles() throws IOException {
        for (String name :
                List.of("b.dat", "a.dat", "[a].txt", "_SUCCESS", ".a.crc", "x/c.dat", "x/y/d.dat", "_tmp/e.dat")) {
            Files.createDirectories(folder.resolve(name).getParent());
            Files.writeString(folder.resolve(name), "0123456789");
        }
    }

    @Test
    void aFolderIsItsVisibleFilesAtAnyDepthInOrder() {
        assertThat(list("")).containsExactly("[a].txt", "a.dat", "b.dat", "x/c.dat", "x/y/d.dat");
    }

    @Test
    void globsMatchWithinASegmentAndAcrossFolders() {
        assertThat(list("*.dat")).containsExactly("a.dat", "b.dat");
        assertThat(list("*/*.dat")).containsExactly("x/c.dat");
        assertThat(list("{b,q}.da?")).containsExactly("b.dat");
        assertThat(list("**/*.dat")).containsExactly("a.dat", "b.dat", "x/c.dat", "x/y/d.dat");
        assertThat(list("x/**")).containsExactly("x/c.dat", "x/y/d.dat");
        assertThat(list("**/y/**/*.dat")).containsExactly("x/y/d.dat");
        assertThat(list("**/x/**/**/*.dat")).containsExactly("x/c.dat", "x/y/d.dat");
    }

    @Test
    void aNameThatIsSpeltOutIsTakenAsItIs() {
        assertThat(list("[a].txt")).containsExactly("[a].txt");
        assertThat(list("_tmp/*.dat")).containsExactly("_tmp/e.dat");
    }

    @Test
    void badLocationsAreNamedWithTheirCause() throws IOException {
        assertRefused("absent.dat", "no such file");
        assertRefused("absent*.dat", "no files");
        assertRefused("[a.dat", "not a valid glob");
        Files.createSymbolicLink(folder.resolve("x/y/up"), folder.resolve("x"));
        assertRefused("x", "loop");
        assertRefused("**/*.dat", "loop");
    }

    @Test
    void readsRangesAndRefusesThoseOutsideTheFile() throws IOException {
        Path path = folder.resolve("a.dat");
        try (FileInput input = storage.open(storage.list(path.toString()).getFirst())) {
            assertThat(input.read(7, 3)).asString(StandardCharsets.US_ASCII).isEqualTo("789");
            assertThatExceptionOfType(SheafException.class)
                    .isThrownBy(() -> input.read(7, Integer.MAX_VALUE))
                    .withMessageContainingAll("a.dat", "outside the file");
            Files.writeString(path, "0123");
            assertThatExceptionOfType(SheafException.class)
                    .isThrownBy(() -> input.read(2, 5))
                    .withMessageContainingAll("a.dat", "cut short");
        }
    }

    @Test
    void aGlobDoesNotPassOverAFolderThatItCannotEnter() {
        File closed = folder.resolve("x").toFile();
        try {
            assumeTrue(closed.setExecutable(false, false) && !closed.canExecute(), "This user may enter any folder");
            assertRefused("*/c.dat", "permission denied");
        } finally {
            closed.setExecutable(true);
        }
    }

    /** Where timestamps are coarse, a write just after a read would otherwise leave the version as it was. */
    @Test
    void aVersionIsNotReadWithinTheTickOfItsLastChange() throws IOException {
        Path path = Files.writeString(folder.resolve("a.dat"), "new");
        StoredFile file = storage.list(path.toString()).getFirst();
        storage.open(file).close();
        assertThat(Instant.now()).isAfter(file.changed().plusMillis(16));
    }

    private void assertRefused(String location, String reason) {
        assertThatExceptionOfType(SheafException.class)
                .isThrownBy(() -> list(location))
                .withMessageContainingAll(location, reason);
    }

    private List<String> list(String location) {
        return storage.list(folder + "/" + location).stream()
                .map(file -> folder.relativize(Path.of(file.path())).toString())
                .toList();
    }
}
