package dev.sheaf.s3;

import static dev.sheaf.s3.FaultProxy.ALWAYS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.Database;
import dev.sheaf.Session;
import dev.sheaf.Sheaf;
import dev.sheaf.error.SheafException;
import dev.sheaf.s3.FaultProxy.Fault;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WriteFaultsTest extends StoreFixture {
    private static final String START = "POST .*uploads";
    private static final String PART = "PUT .*partNumber";
    private static final String COMPLETE = "POST .*uploadId";
    private static final String SMALL = "COPY (SELECT 1 AS n) TO '~/a.csv'";
    private static final String PARTITIONS =
            "COPY (SELECT i, i % 4 AS k FROM range(8) t(i)) TO '~/p' (FORMAT csv, PARTITION_BY k, OVERWRITE)";
    private static final Fault DENIED = exchange -> exchange.answer(HttpMessage.error(403, "AccessDenied", "No"));

    @AfterEach
    void noUploadIsOpen() {
        assertThat(store.openUploads(prefix)).isEmpty();
    }

    @Test
    void aFileLargerThanTheMemoryLimitIsStreamedInParts() {
        run("SET memory_limit = '32MB'; SET threads = 1");
        run("COPY (SELECT i, repeat('x', 500) AS note FROM range(70000) t(i)) TO '~/large.csv'");
        assertThat(requests(PART)).hasSize(7);
        run("RESET memory_limit");
        assertThat(rows("SELECT sum(i), sum(length(note)) FROM '~/large.csv'")).isEqualTo("2449965000|35000000");
    }

    @ParameterizedTest
    @ValueSource(strings = {START, PART, COMPLETE})
    void aStepIsRepeatedWhetherOrNotItTookEffect(String step) {
        proxy.inject(step, 1, exchange -> exchange.answer(HttpMessage.error(503, "SlowDown", "Wait")));
        proxy.inject(step, 1, exchange -> {
            exchange.ask(exchange.request());
            exchange.reset();
        });
        run(SMALL);
        assertThat(rows("FROM '~/a.csv'")).isEqualTo("1");
    }

    /** S3 sends the status of a completion before it knows the outcome. */
    @ParameterizedTest
    @ValueSource(strings = {"<Error><Code>InternalError</Code><Message>Again</Message></Error>", "", "   "})
    void aCompletionMayFailUnderA200(String body) {
        proxy.inject(COMPLETE, 1, exchange -> exchange.answer(HttpMessage.response(200, body)));
        run(SMALL);
        assertThat(rows("FROM '~/a.csv'")).isEqualTo("1");
    }

    @Test
    void anIdleUploadThatS3GaveUpIsSentAgain() {
        proxy.inject(PART, 1, exchange -> exchange.answer(HttpMessage.error(400, "RequestTimeout", "Idle")));
        run(SMALL);
        assertThat(requests(PART)).hasSize(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {START, PART, COMPLETE})
    void aRefusedStepLeavesTheOldObject(String step) {
        put("a.csv", "n\n7\n");
        proxy.inject(step, ALWAYS, DENIED);
        assertFails(SMALL).hasMessageContainingAll("Cannot write " + lake + "a.csv", "AccessDenied");
        assertThat(rows("FROM '~/a.csv'")).isEqualTo("7");
    }

    @Test
    void aQueryThatFailsAfterSomePartsLeavesNothing() {
        put("in/1.csv", "note\n" + ("x".repeat(999) + "\n").repeat(7000));
        put("in/2.csv", "note\nx\n");
        run("SET column_cache = off; SET threads = 2; CREATE VIEW notes AS FROM '~/in/*.csv'");
        assertThat(rows("SELECT count(*) FROM notes")).isEqualTo("7001");
        var wasOpen = new AtomicBoolean();
        proxy.inject("GET .*2.csv", ALWAYS, exchange -> {
            await(() -> !requests(PART).isEmpty());
            wasOpen.compareAndSet(false, !store.openUploads(prefix).isEmpty());
            DENIED.strike(exchange);
        });
        assertFails("COPY notes TO '~/out/a.csv'").hasMessageContaining("Cannot read");
        assertThat(wasOpen).isTrue();
        assertThat(store.keys(prefix + "out/")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {START, PART, COMPLETE})
    void aCancelledCopyLeavesNothing(String step) {
        for (String copy : List.of(SMALL, PARTITIONS)) {
            proxy.inject(step, 1, exchange -> {
                if (!step.equals(COMPLETE)) {
                    exchange.ask(exchange.request());
                }
                exchange.stall();
            });
            cancelWhenStalled(copy);
            assertThat(store.keys(prefix)).isEmpty();
        }
    }

    @Test
    void aCopyThatTheStoreHasCompletedSucceedsAlthoughNoAnswerCame() {
        run("SET http_retries = 0");
        proxy.inject(COMPLETE, ALWAYS, exchange -> {
            exchange.ask(exchange.request());
            exchange.reset();
        });
        run(SMALL);
        assertThat(store.keys(prefix)).containsExactly("a.csv");
    }

    @ParameterizedTest
    @ValueSource(strings = {"PUT .*k%3D2", "POST .*k%3D2.*uploadId"})
    void partitionsThatFailLeaveTheOldTableWhole(String step) {
        put("p/k=0/data_0.csv", "i\n7\n");
        proxy.inject(step, ALWAYS, DENIED);
        assertFails(PARTITIONS).hasMessageContaining("AccessDenied");
        assertThat(store.keys(prefix)).containsExactly("p/k=0/data_0.csv");
        assertThat(rows("SELECT i FROM '~/p'")).isEqualTo("7");
    }

    @Test
    void anInsertWhoseUploadFailsChangesNothing() {
        try (Database database = Sheaf.database(folder.resolve("shop"));
                Session shop = database.connect()) {
            shop.execute(resolve(createSecret + "; SET data_location = '~/shop'; CREATE TABLE t AS SELECT 1 AS i"));
            List<String> before = store.keys(prefix);
            for (String file : List.of("parquet", "avro", "json")) {
                proxy.clear();
                proxy.inject("PUT .*" + file, ALWAYS, DENIED);
                assertThatThrownBy(() -> shop.execute("INSERT INTO t VALUES (2)"))
                        .isInstanceOf(SheafException.class)
                        .hasMessageContaining("AccessDenied");
                assertThat(rows(shop, "FROM t")).isEqualTo("1");
                await(() -> store.keys(prefix).equals(before));
            }
        }
    }
}
