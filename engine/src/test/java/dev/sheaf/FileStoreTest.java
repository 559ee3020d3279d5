package dev.sheaf;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.error.SheafException;
import dev.sheaf.extension.FileStore;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class FileStoreTest {
    private final Map<String, byte[]> files = new ConcurrentHashMap<>();
    private final AtomicInteger failures = new AtomicInteger();
    private final Database database = Sheaf.database();
    private final Session session = database.connect();

    private class ReadOnly implements FileStore {
        @Override
        public List<Version> list(String prefix) {
            return files.entrySet().stream()
                    .filter(file -> file.getKey().startsWith(prefix))
                    .map(file ->
                            new Version(file.getKey(), file.getValue().length, "v" + Arrays.hashCode(file.getValue())))
                    .toList();
        }

        @Override
        public InputStream read(Version file, long offset, long length) throws IOException {
            if (failures.getAndDecrement() > 0) {
                throw new IOException("the vault is busy");
            }
            return new ByteArrayInputStream(files.get(file.path()), (int) offset, (int) length);
        }
    }

    private final class Writable extends ReadOnly {
        @Override
        public Upload upload(String path) {
            var written = new ByteArrayOutputStream();
            return new Upload() {
                @Override
                public void send(int part, ByteBuffer bytes) throws IOException {
                    Channels.newChannel(written).write(bytes);
                }

                @Override
                public void complete() {
                    files.put(path, written.toByteArray());
                }

                @Override
                public boolean abort() {
                    return true;
                }
            };
        }
    }

    @AfterEach
    void close() {
        database.close();
    }

    private String value(String query) {
        try (Result result = session.sql(query).execute()) {
            return result.toList().getFirst().getString(0);
        }
    }

    @Test
    void aStoreTakesPartitionsAndGlobs() {
        database.register("vault", new Writable());
        session.execute(
                "COPY (SELECT i, i % 2 AS k FROM range(6) t(i)) TO 'vault://sales/t' (FORMAT parquet, PARTITION_BY k)");
        assertThat(files).containsOnlyKeys("sales/t/k=0/data_0.parquet", "sales/t/k=1/data_0.parquet");
        assertThat(value("SELECT sum(i) FROM 'vault://sales/t/*/*.parquet' WHERE k = 1"))
                .isEqualTo("9");
    }

    @Test
    void itsFailuresAreRetriedAndNamed() {
        database.register("vault", new ReadOnly());
        files.put("a/n.csv", "n\n1\n".getBytes(UTF_8));
        failures.set(1);
        assertThat(value("FROM 'vault://a/n.csv'")).isEqualTo("1");

        files.put("a/n.csv", "n\n2\n".getBytes(UTF_8));
        session.set("http_retries", "0");
        failures.set(Integer.MAX_VALUE);
        assertThatThrownBy(() -> value("FROM 'vault://a/n.csv'"))
                .hasMessage("Cannot read 'vault://a/n.csv': the vault is busy");
        assertThatThrownBy(() -> session.execute("COPY (SELECT 1) TO 'vault://a/n.csv'"))
                .hasMessageContaining("can only be read");
    }

    @Test
    void itIsSubjectToAllowedPathsAndCannotTakeAnotherStoresScheme() {
        database.register("vault", new ReadOnly());
        session.set("allowed_paths", "vault://a");
        assertThatThrownBy(() -> value("FROM 'vault://ab/n.csv'")).hasMessageContaining("outside allowed_paths");
        for (String scheme : List.of("VAULT", "https", "s3", "a b")) {
            assertThatThrownBy(() -> database.register(scheme, new ReadOnly())).isInstanceOf(SheafException.class);
        }
    }
}
