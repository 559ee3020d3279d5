package dev.sheaf.server.prometheus;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.Sheaf;
import dev.sheaf.server.prometheus.ApiClient.Reply;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RemoteWriteTest {
    private static final String PROTOBUF = "application/x-protobuf";
    private static final double STALE = Double.longBitsToDouble(0x7ff0000000000002L);
    private static final Reply STORED = new Reply(204, "");

    private final Served served = new Served(Sheaf.database());
    private final ApiClient api = served.writer;

    @AfterEach
    void stop() {
        served.close();
    }

    private static WriteMessage up() {
        return new WriteMessage().series("__name__", "up", "job", "api").sample(1_000, 1);
    }

    @Test
    void labelsAreSortedAndEmptyOnesLeftOut() throws Exception {
        assertThat(api.write(new WriteMessage())).isEqualTo(STORED);
        assertThat(api.write(new WriteMessage()
                        .series("z", "1", "__name__", "up", "none", "", "A", "2")
                        .sample(-1, 0.5)))
                .isEqualTo(STORED);
        assertThat(served.rows("FROM metrics"))
                .containsExactly("(up, {\"A\":\"2\",\"z\":\"1\"}, 1969-12-31 23:59:59.999, 0.5)");
    }

    @Test
    void aRequestThatIsSentAgainChangesNoAnswer() throws Exception {
        assertThat(api.write(up())).isEqualTo(STORED);
        assertThat(api.write(up())).isEqualTo(STORED);
        assertThat(api.data("query", "query", "count_over_time(up[1m])", "time", "2"))
                .contains("[2,'1']");
    }

    @Test
    void writingGoesOnWhenTheStreamGainsAColumn() throws Exception {
        assertThat(api.write(up())).isEqualTo(STORED);
        served.execute("ALTER STREAM metrics ADD COLUMN zone VARCHAR");
        assertThat(api.write(up().sample(2_000, 1))).isEqualTo(STORED);
        assertThat(served.rows("SELECT count(*), count(zone) FROM metrics")).containsExactly("(3, 0)");
    }

    @Test
    void firstWritersCreateEverythingTogether(@TempDir Path folder) throws Exception {
        try (var stored = new Served(Sheaf.database(folder));
                var senders = Executors.newVirtualThreadPerTaskExecutor()) {
            var writes = IntStream.range(0, 8)
                    .<Callable<Reply>>mapToObj(
                            _ -> () -> stored.writer.write(up().exemplar(1, 1).metadata(2, "up", "Up.")))
                    .toList();
            assertThat(senders.invokeAll(writes)).map(Future::resultNow).containsOnly(STORED);
            assertThat(stored.rows("SELECT count(*) FROM metrics")).containsExactly("(8)");
        }
    }

    @Test
    void markersExemplarsAndMetadataOutlastARestart(@TempDir Path folder) throws Exception {
        try (var first = new Served(Sheaf.database(folder))) {
            var message = up().sample(2_000, Double.NaN)
                    .sample(3_000, STALE)
                    .exemplar(1_500, 0.25, "trace_id", "a1")
                    .series("__name__", "other")
                    .exemplar(1_500, 1)
                    .metadata(2, "up", "It's up.")
                    .metadata(2, "up", "Reachable.")
                    .metadata(1, "other", "");
            assertThat(first.writer.write(message)).isEqualTo(STORED);
            assertThat(first.writer.write(message)).isEqualTo(STORED);
        }
        try (var second = new Served(Sheaf.database(folder))) {
            ApiClient reader = second.reader;
            assertThat(reader.data("query", "query", "up", "time", "2")).contains("[2,'NaN']");
            assertThat(reader.data("query", "query", "up", "time", "3")).endsWith("'result':[]}");
            assertThat(reader.data(
                            "query_exemplars", "query", "1 + rate(up{job=~'a.*'}[1m])", "start", "1", "end", "2"))
                    .isEqualTo("[{'seriesLabels':{'__name__':'up','job':'api'},"
                            + "'exemplars':[{'labels':{'trace_id':'a1'},'value':'0.25','timestamp':1.500}]}]");
            assertThat(reader.data("query_exemplars", "query", "up", "start", "2"))
                    .isEqualTo("[]");
            assertThat(second.rows("SELECT count(*) FROM metrics_metadata")).containsExactly("(3)");
            assertThat(reader.data("metadata", "limit", "1"))
                    .isEqualTo("{'other':[{'type':'counter','help':'','unit':''}]}");
            assertThat(reader.data("metadata", "metric", "up", "limit_per_metric", "1"))
                    .isEqualTo("{'up':[{'type':'gauge','help':'It's up.','unit':''}]}");
            assertThat(reader.data("label/__name__/values")).isEqualTo("['up']");
        }
    }

    @Test
    void whatCannotBeStoredIsNamedAndCostsNoOtherSample() throws Exception {
        assertRefused(api.write(up().histogram(1_000, 5)), 400, "native histograms are not supported, in up{");
        assertRefused(api.write(up().series("job", "x").sample(1, 1).sample(2, 1)), 400, "Refused 2 ", "__name__");
        assertRefused(api.write(up().series("__name__", "a", "b", "1", "b", "2").sample(1, 1)), 400, "repeated");
        assertRefused(api.write(up().series("__name__", "a", "", "1").sample(1, 1)), 400, "no name");
        assertRefused(api.write(up().sample(Long.MAX_VALUE, 1)), 400, "years 1 to 9999");
        assertThat(served.rows("SELECT __name__, count(*) FROM metrics GROUP BY ALL"))
                .containsExactly("(up, 5)");
    }

    @Test
    void aRequestAtFaultStoresNothing() throws Exception {
        byte[] good = up().compressed();
        assertRefused(served.reader.write(up()), 403, "only read");
        assertRefused(api.get("write"), 405, "POST");
        assertRefused(api.write(good, PROTOBUF + ";proto=io.prometheus.write.v2.Request", "snappy"), 415, "1.0");
        assertRefused(api.write(good, PROTOBUF, "zstd"), 415, "snappy");
        assertRefused(api.write(new byte[0], PROTOBUF, "snappy"), 400, "Snappy");
        assertRefused(api.write(Arrays.copyOf(good, good.length - 1), PROTOBUF, "snappy"), 400, "Snappy");
        assertRefused(send(new byte[] {10, 100, 1}), 400, "WriteRequest");
        assertRefused(send(WriteMessage.text(4, "a symbol").toByteArray()), 400, "2.0");
        assertRefused(send(new byte[Served.REQUEST_BYTES + 1]), 413, "limit");
        var repeating = new WriteMessage().series("__name__", "a", "long", "x".repeat(1 << 20));
        IntStream.range(0, 200).forEach(time -> repeating.sample(time, 1));
        assertRefused(api.write(repeating), 413, "each with its labels");
        assertThat(served.rows("SHOW TABLES")).isEmpty();
        assertThat(api.write(good, PROTOBUF + "; proto=prometheus.WriteRequest", "snappy"))
                .isEqualTo(STORED);
    }

    @Test
    void aFaultOfTheServerAsksForARetry() throws Exception {
        served.execute("CREATE STREAM metrics (ts TIMESTAMP, __name__ VARCHAR, value DOUBLE)");
        assertRefused(api.write(up()), 503, "labels JSON");
        served.execute("DROP STREAM metrics");
        served.database.set("memory_limit", "4MB");
        var large = new WriteMessage().series("__name__", "a", "long", "x".repeat(1 << 20));
        IntStream.range(0, 5).forEach(time -> large.sample(time, 1));
        assertRefused(api.write(large), 503, "memory");
        served.database.set("memory_limit", "200MB");
        assertThat(api.write(large)).isEqualTo(STORED);
        assertThat(served.rows("SELECT count(*) FROM metrics")).containsExactly("(5)");
    }

    private Reply send(byte[] message) throws Exception {
        return api.write(WriteMessage.compress(message), PROTOBUF, "snappy");
    }

    private static void assertRefused(Reply reply, int status, String... causes) {
        assertThat(reply.body()).contains(causes);
        assertThat(reply.status()).isEqualTo(status);
    }
}
