package dev.sheaf.s3;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.CancelToken;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.files.FilesFixture;
import dev.sheaf.tools.Tool;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/**
 * A session whose secret leads through a proxy to SeaweedFS. In SQL, {@code ~} is an empty folder there, and {@code ^}
 * an empty one on the web. Each {@code s3://} location of a test must have a secret, or it would go to Amazon.
 */
abstract class StoreFixture extends FilesFixture {
    static final String NUMBERS = "(SELECT i, md5(i::VARCHAR) AS note FROM range(20000) t(i))";
    static final String TOTAL = "199990000|20000";

    private static SeaweedFs shared;

    final SeaweedFs store = sharedStore();
    final FaultProxy proxy = new FaultProxy(store.port());
    final String prefix = UUID.randomUUID() + "/";
    final String lake = "s3://" + SeaweedFs.BUCKET + "/" + prefix;
    final String web = "http://127.0.0.1:" + proxy.port() + "/" + SeaweedFs.PUBLIC + "/" + prefix;
    final String createSecret = "CREATE OR REPLACE SECRET owner " + SeaweedFs.secret(proxy.port());

    @BeforeEach
    void signIn() {
        run(createSecret + "; SET http_retries = 3");
    }

    @AfterEach
    void closeProxy() throws IOException {
        proxy.close();
    }

    @Override
    protected String resolve(String sql) {
        return super.resolve(sql).replace("'~/", "'" + lake).replace("'^/", "'" + web);
    }

    void put(String key, String text) {
        store.put(SeaweedFs.BUCKET, prefix + key, text.getBytes(StandardCharsets.UTF_8));
    }

    void publish(String key, String text) {
        store.put(SeaweedFs.PUBLIC, prefix + key, text.getBytes(StandardCharsets.UTF_8));
    }

    /** Reads both columns of {@link #NUMBERS}. */
    static String total(String location) {
        return "SELECT sum(i), count(DISTINCT note) FROM '" + location + "'";
    }

    List<String> requests(String regex) {
        return proxy.requests().stream()
                .filter(line -> line.matches(".*" + regex + ".*"))
                .toList();
    }

    static void await(BooleanSupplier condition) {
        Instant end = Instant.now().plusSeconds(60);
        while (!condition.getAsBoolean()) {
            assertThat(Instant.now()).isBefore(end);
            FaultProxy.sleep(Duration.ofMillis(5));
        }
    }

    /** The first commit of a Delta table with the one column {@code i}, and one file. */
    static String deltaLog(String file) {
        return """
                {"protocol":{"minReaderVersion":1,"minWriterVersion":2}}
                {"metaData":{"id":"t","format":{"provider":"parquet"},"partitionColumns":[],"configuration":{},"schemaString":\
                "{\\"type\\":\\"struct\\",\\"fields\\":[{\\"name\\":\\"i\\",\\"type\\":\\"long\\",\\"nullable\\":true,\\"metadata\\":{}}]}"}}
                {"add":{"path":"%s","partitionValues":{},"size":1,"modificationTime":1,"dataChange":true}}
                """.formatted(file);
    }

    /** Cancels the statement once the proxy has stalled it, and checks that it stops and hangs up. */
    void cancelWhenStalled(String statement) {
        var token = new CancelToken();
        Thread.ofPlatform().start(() -> {
            await(() -> proxy.stalled() > 0);
            token.cancel();
        });
        assertThatThrownBy(() -> session.parse(resolve(statement)).update(token))
                .isInstanceOfSatisfying(
                        SheafException.class, e -> assertThat(e.kind()).isEqualTo(ErrorKind.CANCELLED));
        await(() -> proxy.stalled() == 0);
    }

    /** The one of this JVM. Without the program, the calling test is skipped. */
    private static synchronized SeaweedFs sharedStore() {
        if (shared == null) {
            try {
                shared = new SeaweedFs(Tool.require("seaweedfs", "weed").program());
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            Runtime.getRuntime().addShutdownHook(new Thread(shared::close));
        }
        return shared;
    }
}
