package dev.sheaf.s3;

import static dev.sheaf.s3.FaultProxy.ALWAYS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Named.named;

import dev.sheaf.CancelToken;
import dev.sheaf.Script;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.s3.FaultProxy.Exchange;
import dev.sheaf.s3.FaultProxy.Fault;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Each fault strikes a store's object, and where that makes sense the same object on the web. */
class ReadFaultsTest extends StoreFixture {
    private static final List<String> BOTH = List.of("~/n.parquet", "^/n.parquet");
    private static final String DATA = "GET .*n.parquet";

    @BeforeEach
    void writeNumbers() {
        run("SET column_cache = off");
        write(NUMBERS);
    }

    private void write(String rows) {
        for (String bucket : List.of(SeaweedFs.BUCKET, SeaweedFs.PUBLIC)) {
            run("COPY " + rows + " TO 's3://" + bucket + "/" + prefix + "n.parquet' (ROW_GROUP_SIZE 10000)");
        }
    }

    private static Fault answering(int status, String code) {
        return exchange -> exchange.answer(HttpMessage.error(status, code, "Injected"));
    }

    private static Fault halfABody(Fault then) {
        return exchange -> {
            HttpMessage response = exchange.ask(exchange.request());
            exchange.answer(response, response.body().length / 2);
            then.strike(exchange);
        };
    }

    static Stream<Named<Fault>> passingFaults() {
        return Stream.of(
                named("throttling", answering(503, "SlowDown")),
                named("too many requests", answering(429, "TooManyRequests")),
                named("an internal error", answering(500, "InternalError")),
                named("a gateway's page", exchange -> exchange.answer(HttpMessage.response(502, "<html>Bad"))),
                named("a reset", Exchange::reset),
                named("no answer", Exchange::hangUp),
                named("a short body", halfABody(Exchange::hangUp)),
                named("a reset in the body", halfABody(Exchange::reset)));
    }

    @ParameterizedTest
    @MethodSource("passingFaults")
    void aPassingFaultIsRetriedWhereverItStrikes(Fault fault) {
        proxy.inject("HEAD", 1, fault);
        proxy.inject("list-type", 1, fault);
        proxy.inject("GET /lake/.*n.parquet", 2, fault);
        proxy.inject("GET /public/", 2, fault);
        for (String location : List.of("~/n.parquet", "~/*.parquet", "^/n.parquet")) {
            assertThat(rows(total(location))).isEqualTo(TOTAL);
        }
    }

    @Test
    void aBodyThatKeepsBreakingOffIsResumedWhileItGetsOn() {
        String text = "n\n" + "1\n".repeat(500);
        put("a.csv", text);
        publish("a.csv", text);
        proxy.inject("GET .*a.csv", ALWAYS, exchange -> {
            HttpMessage response = exchange.ask(exchange.request());
            exchange.answer(response, Math.min(200, response.body().length));
            exchange.hangUp();
        });
        assertThat(rows("SELECT sum(n) FROM read_csv(['~/a.csv', '^/a.csv'])")).isEqualTo("1000");
    }

    @Test
    void aLastingFaultNamesTheObjectAndTheCause() {
        run("SET http_retries = 1");
        proxy.inject(DATA, ALWAYS, answering(503, "SlowDown"));
        assertFails(total("~/n.parquet"))
                .hasMessage("Cannot read '" + lake
                        + "n.parquet': the store answered 503 SlowDown (Injected) (tried 2 times)");
        assertFails(total("^/n.parquet")).hasMessageContainingAll(web + "n.parquet", "503", "tried 2 times");
    }

    @Test
    void expiredCredentialsAreNamedAndNotRetried() {
        proxy.clear();
        proxy.inject("", ALWAYS, answering(400, "ExpiredToken"));
        assertFails(total("~/n.parquet")).hasMessageContainingAll(lake + "n.parquet", "credentials have expired");
        assertThat(requests("HEAD")).hasSize(1);
        assertThat(requests("GET")).hasSize(1);
    }

    @Test
    void aStallIsGivenUpAndRetried() {
        run("SET http_timeout = 1");
        proxy.inject("GET /lake/.*n.parquet", 1, halfABody(Exchange::stall));
        proxy.inject("GET /public/", 1, Exchange::stall);
        BOTH.forEach(location -> assertThat(rows(total(location))).isEqualTo(TOTAL));
        await(() -> proxy.stalled() == 0);

        run("SET http_retries = 0");
        proxy.inject(DATA, ALWAYS, Exchange::stall);
        assertFails(total("~/n.parquet")).hasMessageContainingAll(lake + "n.parquet", "http_timeout");
    }

    @ParameterizedTest
    @CsvSource({"~/n.parquet, HEAD", "~/*.parquet, list-type", "~/n.parquet, GET", "^/n.parquet, GET"})
    void cancellingHangsUp(String location, String request) {
        run("SET http_timeout = 3600");
        proxy.inject(request, ALWAYS, Exchange::stall);
        cancelWhenStalled("CREATE TABLE t AS FROM '" + location + "'");
    }

    @Test
    void aTimeoutStopsAScanInTheMiddleOfABody() {
        run("SET http_timeout = 3600");
        assertThat(rows(total("~/n.parquet"))).isEqualTo(TOTAL);
        proxy.inject(DATA, ALWAYS, halfABody(Exchange::stall));
        Script scan = session.parse(resolve("CREATE TABLE t AS FROM '~/n.parquet'"));
        assertThatThrownBy(() -> scan.update(CancelToken.after(Duration.ofMillis(500))))
                .isInstanceOfSatisfying(
                        SheafException.class, e -> assertThat(e.kind()).isNotEqualTo(ErrorKind.FILE));
        await(() -> proxy.stalled() == 0);
    }

    @Test
    void aListingIsFollowedPastItsFirstThousand() {
        IntStream.range(0, 1010).parallel().forEach(i -> put("many/" + i + ".csv", ""));
        proxy.clear();
        proxy.inject("continuation-token", 1, answering(500, "InternalError"));
        assertThat(rows("SELECT count(DISTINCT file), count(*) FROM glob('~/many/*')"))
                .isEqualTo("1010|1010");
        assertThat(requests("continuation-token")).hasSizeGreaterThan(1);
    }

    @Test
    void anEmptyPageIsNotTheEndAndABrokenListingIsNoShortTable() {
        String more = "<ListBucketResult><IsTruncated>true</IsTruncated>%s</ListBucketResult>";
        String token = "<NextContinuationToken>" + prefix + "a</NextContinuationToken>";
        Fault emptyPage = exchange -> exchange.answer(HttpMessage.response(200, more.formatted(token)));
        proxy.inject("list-type", 1, emptyPage);
        assertThat(rows(total("~/*.parquet"))).isEqualTo(TOTAL);

        proxy.inject("list-type", 2, emptyPage);
        assertFails(total("~/*.parquet")).hasMessageContaining("listing does not end");
        proxy.inject("list-type", 1, exchange -> exchange.answer(HttpMessage.response(200, more.formatted(""))));
        assertFails(total("~/*.parquet")).hasMessageContaining("listing breaks off");
    }

    /** It asks as anyone may, since the signature covers the headers that it leaves out. */
    private void ignore(String... headers) {
        proxy.inject("GET /public/", ALWAYS, exchange -> {
            HttpMessage request = exchange.request().with("Authorization", null);
            for (String header : headers) {
                request = request.with(header, null);
            }
            exchange.answer(exchange.ask(request));
        });
    }

    @Test
    void aServerMayIgnoreRange() {
        proxy.clear();
        ignore("Range");
        run(total("^/n.parquet"));
        assertThat(requests("GET")).as("one look, and one download").hasSize(2);
        assertThat(rows(total("^/n.parquet"))).isEqualTo(TOTAL);
        assertThat(rows(total("s3://public/" + prefix + "n.parquet"))).isEqualTo(TOTAL);
    }

    @Test
    void anotherRangeThanWasAskedForIsRefused() {
        proxy.inject(
                "GET /lake/.*n.parquet",
                ALWAYS,
                exchange -> exchange.answer(
                        exchange.ask(exchange.request()).with("Content-Range", "bytes 99999999-99999999/100000000")));
        assertFails(total("~/n.parquet")).hasMessageContaining("another range");
    }

    @ParameterizedTest
    @CsvSource({"s3://public/, X-None", "s3://public/, If-Match", "web, X-None", "web, If-Match"})
    void anObjectThatIsReplacedInMidQueryIsAnError(String start, String ignored) throws IOException {
        run("COPY (SELECT i + 1 AS i, note FROM " + NUMBERS + ") TO '@/next.parquet' (ROW_GROUP_SIZE 10000)");
        byte[] next = Files.readAllBytes(folder.resolve("next.parquet"));
        String location = (start.equals("web") ? web : start + prefix) + "n.parquet";
        assertThat(rows(total(location))).isEqualTo(TOTAL);

        // The footer is in the cache, and the look at the object still sees the old version.
        proxy.inject("/public/", 1, exchange -> {
            HttpMessage old = exchange.ask(exchange.request());
            store.put(SeaweedFs.PUBLIC, prefix + "n.parquet", next);
            exchange.answer(old);
        });
        ignore(ignored);
        assertFails(total(location)).hasMessageContainingAll(location, "changed while the query was running");
        assertThat(rows(total(location))).isEqualTo("200010000|20000");
    }

    @Test
    void theCachesKeyOnTheVersion() {
        run("SET column_cache = '64MB'");
        for (String value : List.of("1", "2")) {
            write("(SELECT " + value + " AS i, 'a' AS note)");
            for (int again = 0; again < 3; again++) {
                BOTH.forEach(location -> assertThat(rows(total(location))).isEqualTo(value + "|1"));
            }
        }
    }

    @Test
    void aFileWithoutAVersionIsKnownByItsBytes() {
        for (String value : List.of("1", "2")) {
            proxy.clear();
            proxy.inject("live.csv", ALWAYS, exchange -> exchange.answer(HttpMessage.response(200, "n\n" + value)));
            assertThat(rows("FROM '^/live.csv'")).isEqualTo(value);
        }
    }
}
