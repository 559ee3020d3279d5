package dev.sheaf.iceberg.folder;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.Database;
import dev.sheaf.Results;
import dev.sheaf.Session;
import dev.sheaf.Sheaf;
import dev.sheaf.error.SheafException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.AbstractThrowableAssert;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A database folder with one session. Each further opening shares only the files with it, as another process would. */
abstract class FolderFixture {
    private final List<Database> open = new ArrayList<>();

    @TempDir
    Path scratch;

    Path folder;
    Session session;

    @BeforeEach
    void openFolder() throws IOException {
        folder = scratch.toRealPath().resolve("db");
        session = connect(folder);
    }

    @AfterEach
    void closeAll() {
        open.forEach(Database::close);
        open.clear();
    }

    Session connect(Path path) {
        open.add(Sheaf.database(path, clock()));
        return open.getLast().connect();
    }

    InstantSource clock() {
        return InstantSource.system();
    }

    void reopen() {
        closeAll();
        session = connect(folder);
    }

    void run(String script) {
        run(session, script);
    }

    static void run(Session session, String script) {
        session.stream(script, result -> {
            if (result.hasRows()) {
                result.toList();
            }
        });
    }

    /** As {@code 1|a / 2|NULL}. */
    String rows(String query) {
        return rows(session, query);
    }

    static String rows(Session session, String query) {
        try (Results results = session.execute(query)) {
            return results.get(0).toList().stream()
                    .map(row -> IntStream.range(0, row.size())
                            .mapToObj(column -> Objects.requireNonNullElse(row.getString(column), "NULL"))
                            .collect(Collectors.joining("|")))
                    .collect(Collectors.joining(" / "));
        }
    }

    AbstractThrowableAssert<?, ? extends Throwable> assertFails(String script) {
        return assertThatThrownBy(() -> run(script)).isInstanceOf(SheafException.class);
    }

    /** Waits for background work. */
    static void await(BooleanSupplier condition) {
        long deadline = System.nanoTime() + Duration.ofMinutes(2).toNanos();
        while (!condition.getAsBoolean()) {
            assertThat(System.nanoTime()).as("The time of waiting").isLessThan(deadline);
            LockSupport.parkNanos(Duration.ofMillis(20).toNanos());
        }
    }

    /** The database's files with this ending. */
    List<Path> files(String ending) {
        return filesIn(folder).stream()
                .filter(file -> file.toString().endsWith(ending))
                .toList();
    }

    static List<Path> filesIn(Path root) {
        try (Stream<Path> all = Files.walk(root)) {
            return all.filter(Files::isRegularFile).sorted().toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A hash of each file. */
    static Map<Path, Integer> contents(Path root) throws IOException {
        var hashes = new TreeMap<Path, Integer>();
        for (Path file : filesIn(root)) {
            hashes.put(file, Arrays.hashCode(Files.readAllBytes(file)));
        }
        return hashes;
    }

    static void copy(Path from, Path to) throws IOException {
        for (Path file : filesIn(from)) {
            Path target = to.resolve(from.relativize(file));
            Files.createDirectories(target.getParent());
            Files.copy(file, target);
        }
    }
}
