package dev.sheaf.files;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.Result;
import dev.sheaf.Row;
import dev.sheaf.Session;
import dev.sheaf.Sheaf;
import dev.sheaf.error.SheafException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.assertj.core.api.AbstractThrowableAssert;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** A session and an empty folder, which SQL calls {@code @}. */
public abstract class FilesFixture {
    protected final Session session = Sheaf.open();

    @TempDir
    protected Path folder;

    @AfterEach
    protected void closeSession() {
        session.close();
    }

    protected void write(String name, String text) {
        write(name, text.getBytes(StandardCharsets.UTF_8));
    }

    protected void write(String name, byte[] bytes) {
        try {
            Files.createDirectories(folder.resolve(name).getParent());
            Files.write(folder.resolve(name), bytes);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static byte[] gzip(String text) throws IOException {
        var bytes = new ByteArrayOutputStream();
        try (var out = new GZIPOutputStream(bytes)) {
            out.write(text.getBytes(StandardCharsets.UTF_8));
        }
        return bytes.toByteArray();
    }

    protected void run(String script) {
        session.stream(resolve(script), result -> {
            if (result.hasRows()) {
                result.toList();
            }
        });
    }

    /** As {@code 1|a / 2|NULL}. */
    protected String rows(String query) {
        return rows(session, query);
    }

    protected String rows(Session asked, String query) {
        try (Result result = asked.sql(resolve(query)).execute()) {
            return result.toList().stream().map(FilesFixture::show).collect(Collectors.joining(" / "));
        }
    }

    /** As {@code id BIGINT, town VARCHAR}. */
    protected String columns(String query) {
        try (Result result = session.sql(resolve(query)).execute()) {
            return result.columns().stream()
                    .map(column -> column.name() + " " + column.type())
                    .collect(Collectors.joining(", "));
        }
    }

    /** The plan with the counters of one run, such as {@code files_skipped=2}. */
    protected String counters(String query) {
        return session.sql(resolve(query)).explainAnalyze();
    }

    /** Of a query's one column, as {@code (BIGINT, 1)}. */
    protected String typeAndFirst(String query) {
        return "(" + columns(query).split(" ", 2)[1] + ", " + rows(query).split(" / ", 2)[0] + ")";
    }

    protected AbstractThrowableAssert<?, ? extends Throwable> assertFails(String script) {
        return assertThatThrownBy(() -> run(script)).isInstanceOf(SheafException.class);
    }

    protected String resolve(String sql) {
        return sql.replace("'@/", "'" + folder + "/");
    }

    private static String show(Row row) {
        return IntStream.range(0, row.size())
                .mapToObj(column -> Objects.requireNonNullElse(row.getString(column), "NULL"))
                .collect(Collectors.joining("|"));
    }
}
