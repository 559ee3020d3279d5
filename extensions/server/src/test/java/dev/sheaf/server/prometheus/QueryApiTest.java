package dev.sheaf.server.prometheus;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.Sheaf;
import dev.sheaf.server.prometheus.ApiClient.Reply;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpRequest.BodyPublishers;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class QueryApiTest {
    private static final String ODD = "it's \"odd\"'); DROP STREAM metrics; -- \\ é 😀";
    private static final String TRUNCATED = ",'warnings':['results truncated due to limit']";
    private static final String ENDLESS =
            "CREATE VIEW endless AS SELECT make_timestamp(i) AS ts, 1 AS value FROM range(1000000000000) t(i) WHERE hash(i) = 1";
    private static final String RUNNING =
            "SELECT count(*) FROM query_log() WHERE status = 'running' AND query LIKE 'FROM promql%'";
    private static Served served;
    private static ApiClient api;

    @BeforeAll
    static void serve() throws Exception {
        served = new Served(Sheaf.database(InstantSource.fixed(Instant.ofEpochSecond(130))));
        api = served.reader;
        var message = new WriteMessage()
                .series("__name__", "up", "job", "db")
                .sample(100_000, 0)
                .sample(115_500, 2.5)
                .series("__name__", "up", "job", "api", "zone", "eu")
                .sample(100_000, 1)
                .series("__name__", "old", "service.name", ODD, "value", "v")
                .sample(1_000, 7);
        assertThat(served.writer.write(message).status()).isEqualTo(204);
        served.execute(
                "CREATE TABLE temperature AS SELECT TIMESTAMP '1970-01-01 00:02' AS ts, 'hall' AS room, 21 AS value");
    }

    @AfterAll
    static void stop() {
        served.close();
    }

    private static String instant(String query) throws Exception {
        return api.data("query", "query", query, "time", "120");
    }

    @Test
    void eachTypeOfResultHasItsForm() throws Exception {
        assertThat(instant("1+1")).isEqualTo("{'resultType':'scalar','result':[120,'2']}");
        assertThat(instant("\"text\"")).isEqualTo("{'resultType':'string','result':[120,'text']}");
        assertThat(instant("up"))
                .isEqualTo("{'resultType':'vector','result':["
                        + "{'metric':{'__name__':'up','job':'api','zone':'eu'},'value':[120,'1']},"
                        + "{'metric':{'__name__':'up','job':'db'},'value':[120,'2.5']}]}");
        assertThat(instant("up{job='db'}[1m]"))
                .isEqualTo("{'resultType':'matrix','result':["
                        + "{'metric':{'__name__':'up','job':'db'},'values':[[100,'0'],[115.500,'2.5']]}]}");
        assertThat(instant("sum(up)"))
                .isEqualTo("{'resultType':'vector','result':[{'metric':{},'value':[120,'3.5']}]}");
        assertThat(instant("nothing")).isEqualTo("{'resultType':'vector','result':[]}");
        assertThat(instant("nothing[1m]")).isEqualTo("{'resultType':'matrix','result':[]}");
        assertThat(instant("temperature")).contains("{'__name__':'temperature','room':'hall'},'value':[120,'21']");
        assertThat(instant("sort_desc(up)")).containsSubsequence("'db'", "'api'");
    }

    @Test
    void aRangeIsAlwaysAMatrix() throws Exception {
        assertThat(api.data("query_range", "query", "sum by (job) (up)", "start", "90", "end", "125", "step", "15s"))
                .isEqualTo("{'resultType':'matrix','result':["
                        + "{'metric':{'job':'api'},'values':[[105,'1'],[120,'1']]},"
                        + "{'metric':{'job':'db'},'values':[[105,'0'],[120,'2.5']]}]}");
        assertThat(api.data("query_range", "query", "time()", "start", "-0.5", "end", "0", "step", "0.5"))
                .isEqualTo("{'resultType':'matrix','result':[{'metric':{},'values':[[-0.500,'-0.5'],[0,'0']]}]}");
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            0/0, NaN
            1/0, +Inf
            -1/0, -Inf
            -0, -0
            0.1 + 0.2, 0.30000000000000004
            1e7, 10000000
            1e20, 100000000000000000000
            1e21, 1e+21
            0.000001, 0.000001
            -1.5e-7, -1.5e-07
            1.25e300, 1.25e+300""")
    void numbersAreSpelledAsPrometheusSpellsThem(String query, String text) throws Exception {
        assertThat(instant(query)).endsWith("[120,'" + text + "']}");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"61.05", "6.105e1", "61.0504", "1970-01-01T00:01:01.05Z", "1970-01-01T02:01:01.050999+02:00"})
    void aTimeHasManySpellings(String time) throws Exception {
        assertThat(api.data("query", "query", "time()", "time", time)).endsWith("[61.050,'61.05']}");
    }

    @Test
    void theTimeIsTheDatabasesUnlessItIsGiven() throws Exception {
        assertThat(api.data("query", "query", "time()", "time", "")).endsWith("[130,'130']}");
    }

    @Test
    void theFormComesBeforeTheUrl() throws Exception {
        var request = api.to("query?query=1&time=5").POST(BodyPublishers.ofString("query=2"));
        assertRefused(api.send(request), 400, "bad_data", "x-www-form-urlencoded");
        request.header("Content-Type", "application/x-www-form-urlencoded; charset=UTF-8");
        assertThat(api.send(request).body()).contains("[5,\"2\"]");
        assertRefused(api.send(request.POST(BodyPublishers.ofString("query=5%2"))), 400, "bad_data", "%25");
    }

    @Test
    void seriesAndLabelsAreListedInOrder() throws Exception {
        assertThat(api.data("series", "match[]", "up", "match[]", "{job='db'}", "match[]", "temperature"))
                .isEqualTo("[{'__name__':'temperature','room':'hall'},{'__name__':'up','job':'api','zone':'eu'},"
                        + "{'__name__':'up','job':'db'}]");
        assertThat(api.data("series", "match[]", "up", "start", "115.5", "end", "115.5"))
                .isEqualTo("[{'__name__':'up','job':'db'}]");
        assertThat(api.data("labels")).isEqualTo("['__name__','job','room','service.name','value','zone']");
        assertThat(api.data("labels", "match[]", "up")).isEqualTo("['__name__','job','zone']");
        assertThat(api.data("label/__name__/values")).isEqualTo("['old','temperature','up']");
        assertThat(api.data("label/__name__/values", "end", "50")).isEqualTo("['old']");
        assertThat(api.data("label/job/values", "match[]", "{zone=''  ,job!=''}"))
                .isEqualTo("['db']");
        assertThat(api.data(
                        "label/job/values", "start", "-9223309901257974", "end", "292277025-08-18T07:12:54.999999999Z"))
                .isEqualTo("['api','db']");
        assertThat(api.data("label/absent/values")).isEqualTo("[]");
    }

    @Test
    void textStaysText() throws Exception {
        String inJson = "\"" + ODD.replace("\\", "\\\\").replace("\"", "\\\"");
        inJson = inJson.substring(0, inJson.indexOf("😀"));
        assertThat(api.get("label/service.name/values").body()).contains(inJson);
        assertThat(api.get("label/U__service_2e_name/values").body()).contains(inJson);
        assertThat(api.get("query", "query", "{'service.name'=`" + ODD + "`}").body())
                .contains(inJson, "\"value\":\"v\"");
        assertThat(api.data("label/x'%5D%20FROM%20metrics--/values")).isEqualTo("[]");
    }

    @Test
    void aLimitCutsTheResultAndSaysSo() throws Exception {
        assertThat(api.data("label/job/values", "limit", "1")).isEqualTo("['api']" + TRUNCATED);
        assertThat(api.data("label/job/values", "limit", "2")).isEqualTo("['api','db']");
        assertThat(api.data("label/job/values", "limit", "0")).isEqualTo("['api','db']");
        assertThat(api.data("query", "query", "up", "limit", "1"))
                .doesNotContain("db")
                .endsWith("}]}" + TRUNCATED);
    }

    @Test
    void whatElseGrafanaAsksForIsAnswered() throws Exception {
        assertThat(api.data("status/buildinfo")).contains("'version':'3.0.0'");
        assertThat(api.data("rules")).isEqualTo("{'groups':[]}");
        assertThat(api.data("metadata")).isEqualTo("{}");
        assertThat(api.data("query_exemplars", "query", "up", "start", "0", "end", "1"))
                .isEqualTo("[]");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            query       | time 1                                   | "query\\": it is missing
            query       | query sum(                               | unexpected end
            query       | query rate(up)                           | must be a range vector
            query       | query nope(up)                           | Unknown PromQL function
            query       | query 1 time yesterday                   | RFC 3339
            query       | query 1 time NaN                         | RFC 3339
            query       | query 1 time 1700000000000               | Its unit is seconds
            query       | query 1 timeout soon                     | such as 1m30s
            query       | query 1 limit -1                         | negative
            query       | query 1 lookback_delta 1m                | only 5m
            query_range | query 1 start 0 end 1                    | "step\\": it is missing
            query_range | query 1 start 2 end 1 step 1             | before the start
            query_range | query 1 start 0 end 1 step 0             | from 1 millisecond
            query_range | query 1 start 0 end 11001 step 1         | 11000 steps
            query_range | query up[1m] start 0 end 1 step 1        | range vector
            series      | start 0                                  | match[]
            series      | match[] {}                               | matcher
            labels      | match[] sum(up)                          | selector""")
    void badInputIsNamed(String endpoint, String parameters, String cause) throws Exception {
        assertRefused(api.get(endpoint, parameters.split(" ")), 400, "bad_data", cause);
    }

    @Test
    void otherFailuresHaveTheirOwnStatus() throws Exception {
        assertRefused(api.get("query", "query", "up + on () up"), 422, "execution", "series");
        assertRefused(api.get("targets"), 404, "not_found", "/api/v1/targets");
        assertRefused(api.send(api.to("query").DELETE()), 405, "bad_data", "GET or POST");
        assertRefused(api.get("query", "query", "(".repeat(500)), 400, "bad_data", "nested too deeply");
        try (var stranger = new ApiClient(served.server.httpUri(), "a-token-that-is-wrong")) {
            assertThat(stranger.get("query", "query", "1").status()).isEqualTo(401);
        }
    }

    @Test
    void aQueryEndsAtItsTimeoutOrAtTheLimitOnPoints() throws Exception {
        try (var own = new Served(Sheaf.database())) {
            own.execute(ENDLESS);
            own.execute("CREATE VIEW wide AS SELECT make_timestamp(0) AS ts, i AS id, 1 AS value FROM range(460) t(i)");
            assertRefused(
                    own.reader.get("query", "query", "endless", "time", "9", "timeout", "50ms"),
                    503,
                    "timeout",
                    "50 ms");
            assertRefused(
                    own.reader.get("query_range", "query", "wide", "start", "0", "end", "11", "step", "1ms"),
                    422,
                    "execution",
                    "5000000 points");
            assertThat(own.rows(RUNNING)).containsExactly("(0)");
        }
    }

    @Test
    void panelsThatArriveTogetherShareWork() throws Exception {
        try (var own = new Served(Sheaf.database());
                var viewers = Executors.newVirtualThreadPerTaskExecutor()) {
            own.database.set("threads", "1");
            own.execute("""
                    CREATE STREAM metrics (__name__ VARCHAR, labels JSON, ts TIMESTAMP, value DOUBLE);
                    INSERT INTO metrics
                    SELECT 'work', '{"id":"' || i % 100 || '"}', make_timestamp(i // 100 * 1000000), i // 100 FROM range(300000) t(i)""");
            List<Callable<Reply>> panels = IntStream.range(0, 16)
                    .<Callable<Reply>>mapToObj(panel -> () -> own.reader.post(
                            "query_range",
                            "query",
                            "sum(rate(work[1m])) * " + (panel % 4 + 1),
                            "start",
                            "60",
                            "end",
                            "2900",
                            "step",
                            "20"))
                    .toList();
            String shared = "SELECT count(*) > 0 FROM query_log() WHERE batch_size > 1 OR attached";
            // Whether they meet is a matter of timing.
            for (int round = 0; round < 5 && own.rows(shared).contains("(false)"); round++) {
                var replies = viewers.invokeAll(panels);
                for (int panel = 0; panel < replies.size(); panel++) {
                    assertThat(replies.get(panel).get().body()).contains("[2900,\"" + (panel % 4 + 1) * 100 + "\"]");
                }
            }
            assertThat(own.rows(shared)).containsExactly("(true)");
        }
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    @Timeout(60)
    void aClientThatLeavesFreesItsQueryAndOneThatWaitsKeepsIt() throws Exception {
        try (var own = new Served(Sheaf.database())) {
            own.execute(ENDLESS);
            URI address = own.server.httpUri();
            try (var waiting = new Socket(address.getHost(), address.getPort())) {
                try (var leaving = new Socket(address.getHost(), address.getPort())) {
                    askForEndless(waiting, 8);
                    askForEndless(leaving, 9);
                    awaitRunning(own, 2);
                }
                awaitRunning(own, 1);
                assertThat(waiting.getInputStream().available()).isZero();
                // This one goes with a reset.
                waiting.setSoLinger(true, 0);
            }
            awaitRunning(own, 0);
        }
    }

    private static void askForEndless(Socket client, int time) throws IOException {
        String request = "GET /api/v1/query?query=endless&time=" + time + " HTTP/1.1\r\nAuthorization: Bearer "
                + Served.READ_TOKEN + "\r\n\r\n";
        client.getOutputStream().write(request.getBytes(UTF_8));
    }

    private static void awaitRunning(Served own, int queries) throws InterruptedException {
        while (!own.rows(RUNNING).contains("(" + queries + ")")) {
            Thread.sleep(50);
        }
    }

    private static void assertRefused(Reply reply, int status, String type, String cause) {
        assertThat(reply.body())
                .startsWith("{\"status\":\"error\",\"errorType\":\"" + type + "\",\"error\":\"")
                .contains(cause);
        assertThat(reply.status()).isEqualTo(status);
    }
}
