package dev.sheaf.s3;

import static dev.sheaf.s3.FaultProxy.ALWAYS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.CancelToken;
import dev.sheaf.Database;
import dev.sheaf.Session;
import dev.sheaf.Sheaf;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Secrets, {@code allowed_paths} and redirects. {@code elsewhere} is a second server, which must often stay unasked. */
class RightsTest extends StoreFixture {
    private static final String OUTSIDE = "outside allowed_paths";
    private static final String GUEST =
            "(TYPE s3, KEY_ID '" + SeaweedFs.GUEST_KEY_ID + "', SECRET '" + SeaweedFs.GUEST_SECRET + "')";

    private final FaultProxy elsewhere = new FaultProxy(store.port());
    private final String otherHost = "http://127.0.0.1:" + elsewhere.port();

    @AfterEach
    void closeElsewhere() throws IOException {
        elsewhere.close();
    }

    private void redirect(String request, int status, String target) {
        proxy.inject(
                request,
                ALWAYS,
                exchange -> exchange.answer(HttpMessage.response(status, "").with("Location", target)));
    }

    @Test
    void theLongestScopeChoosesTheSecret() {
        put("a/n.csv", "n\n1\n");
        put("b/n.csv", "n\n2\n");
        run("CREATE SECRET narrow " + SeaweedFs.secret(elsewhere.port()).replace(")", ", SCOPE ['~/b', '~/c'])"));
        assertThat(rows("SELECT sum(n) FROM read_csv(['~/a/n.csv', '~/b/n.csv'])"))
                .isEqualTo("3");
        assertThat(elsewhere.requests()).isNotEmpty().noneMatch(line -> line.contains("/a/"));
        assertThat(requests("/b/")).isEmpty();

        run("DROP SECRET narrow; DROP SECRET IF EXISTS narrow");
        assertThat(rows("FROM '~/b/n.csv'")).isEqualTo("2");
        assertThat(requests("/b/")).isNotEmpty();
        assertFails("DROP SECRET narrow").hasMessageContaining("Unknown secret");
        assertFails("CREATE SECRET OWNER (TYPE s3)").hasMessageContaining("already exists");
    }

    @Test
    void keysMayBeParameters() {
        put("n.csv", "n\n1\n");
        session.parse(createSecret.replace("'" + SeaweedFs.SECRET + "'", "?"))
                .with(SeaweedFs.SECRET)
                .update(new CancelToken());
        assertThat(rows("FROM '~/n.csv'")).isEqualTo("1");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "CREATE SECRET s (TYPE s3, KEY_ID 'k', SECRET 'hush' REGION 'r')",
                "CREATE SECRET s (TYPE s3, KEY_ID 'k' 'hush')",
                "CREATE SECRET s (TYPE s3, KEY_ID 'k, SECRET 'hush')",
                "CREATE SECRET s (TYPE s3, KEY_ID 'k', SECRET hush/hush)",
                "CRATE SECRET s (TYPE s3, SECRET 'hush')",
                "CREATE SECRET s (TYPE s3, KEY_ID 'k', SECRET 'hush'); SELEC 1",
                "EXPLAIN CREATE SECRET s (TYPE s3, SECRET 'hush')",
                "CREATE SECRET s (TYPE s3, SECRET 'hush')",
                "CREATE SECRET s (TYPE s3, hush 'k')",
                "CREATE SECRET s (TYPE s3, KEY_ID 'hush hush', SECRET 'k')",
                "CREATE SECRET s (TYPE s3, ENDPOINT 'me:hush@127.0.0.1')",
                "CREATE SECRET s (TYPE s3, REGION 'hush.invalid/')",
                "CREATE SECRET s (TYPE s3, SCOPE 'hush')",
                "CREATE SECRET s (TYPE azure, SECRET 'hush')",
                "CREATE SECRET s (KEY_ID 'k', SECRET 'hush')",
                "CREATE PERSISTENT SECRET s (TYPE s3, KEY_ID 'k', SECRET 'hush')",
                "FROM 'http://me:hush@127.0.0.1:1/a.csv'",
                "FROM 's3://me:hush@lake/a.csv'"
            })
    void noErrorQuotesASecret(String statement) {
        assertFails(statement).satisfies(e -> assertThat(trace(e)).doesNotContain("hush"));
    }

    private static String trace(Throwable failure) {
        var text = new StringWriter();
        failure.printStackTrace(new PrintWriter(text));
        return text.toString();
    }

    @Test
    void noListingPlanOrLogShowsASecretEvenIfTheServerQuotesIt() {
        put("n.csv", "n\n1\n");
        String shown = rows("FROM secrets()") + counters("FROM '~/n.csv'");
        proxy.inject(
                "",
                ALWAYS,
                exchange -> exchange.answer(
                        HttpMessage.error(403, "InvalidAccessKeyId", SeaweedFs.KEY_ID + " " + SeaweedFs.SECRET)));
        assertFails("FROM '~/n.csv'")
                .satisfies(e -> assertThat(shown + trace(e) + rows("FROM query_log()"))
                        .contains("owner|s3|false|s3://|endpoint=127.0.0.1", "secret=redacted", "InvalidAccessKeyId")
                        .doesNotContain(SeaweedFs.KEY_ID, SeaweedFs.SECRET));
    }

    @Test
    void aDatabaseFolderStoresNoSecret() throws IOException {
        try (Database database = Sheaf.database(folder);
                Session shop = database.connect()) {
            shop.execute(resolve(createSecret + "; SET data_location = '~/shop'; CREATE TABLE t AS SELECT 1 AS i;"
                    + "COPY t TO '~/t.csv'; CREATE EXTERNAL TABLE e STORED AS CSV LOCATION '~/t.csv'"));
        }
        try (Stream<Path> files = Files.walk(folder)) {
            assertThat(files.filter(Files::isRegularFile))
                    .isNotEmpty()
                    .allSatisfy(file -> assertThat(file)
                            .content(StandardCharsets.ISO_8859_1)
                            .doesNotContain(SeaweedFs.SECRET, SeaweedFs.KEY_ID));
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {301, 307})
    void signedRequestsFollowNoRedirect(int status) {
        redirect("", status, otherHost + "/lake/" + prefix + "n.csv");
        assertFails("FROM '~/n.csv'").hasMessageContainingAll(lake + "n.csv", "redirect");
        assertFails("FROM '~/*.csv'").hasMessageContaining("redirect");
        assertFails("COPY (SELECT 1) TO '~/n.csv'").hasMessageContaining("redirect");
        assertThat(elsewhere.requests()).isEmpty();
    }

    @Test
    void theWebIsFollowedWithinAllowedPaths() {
        publish("in/n.csv", "n\n1\n");
        publish("out/n.csv", "n\n2\n");
        redirect("in/near.csv", 302, "n.csv");
        redirect("in/up.csv", 302, "../out/n.csv");
        redirect("in/far.csv", 308, otherHost + "/public/" + prefix + "in/n.csv");
        redirect("in/loop.csv", 301, "loop.csv");
        redirect("in/disk.csv", 302, folder.resolve("n.csv").toUri().toString());
        assertThat(rows("SELECT sum(n) FROM read_csv(['^/in/near.csv', '^/in/up.csv', '^/in/far.csv'])"))
                .isEqualTo("4");
        assertFails("FROM '^/in/loop.csv'").hasMessageContaining("redirected more than");
        assertFails("FROM '^/in/disk.csv'").hasMessageContaining("redirected from http to file");

        elsewhere.clear();
        run("SET allowed_paths = '^/in'");
        assertThat(rows("FROM '^/in/near.csv'")).isEqualTo("1");
        assertFails("FROM '^/in/up.csv'").hasMessageContaining(OUTSIDE);
        assertFails("FROM '^/in/far.csv'").hasMessageContaining(OUTSIDE);
        assertThat(elsewhere.requests()).isEmpty();
    }

    @Test
    void aConfinedSessionMakesNoRequestOutsideItsPrefixes() {
        put("in/n.csv", "n\n1\n");
        run("SET allowed_paths = '~/in, " + web + "in/'");
        assertThat(rows("FROM '~/in/*.csv'")).isEqualTo("1");
        run("COPY (SELECT 1 AS n, 2 AS k) TO '~/in/p' (PARTITION_BY k)");
        proxy.clear();
        for (String location : List.of(
                "~/inner/n.csv",
                "~/in*/n.csv",
                "~/*",
                "~/in/%2e%2e/n.csv",
                "s3://lake2/" + prefix + "in/n.csv",
                "^/in/../n.csv",
                "^/in/%2E%2e%2fn.csv",
                "^/in/%252e%252e/n.csv",
                "^/in/..\\n.csv",
                "^/in/..;/n.csv",
                "^/?/in/n.csv",
                otherHost + "/public/" + prefix + "in/n.csv",
                web.replace("http:", "https:") + "in/n.csv",
                "@/n.csv")) {
            assertFails("FROM read_csv('" + location + "')").hasMessageContaining(OUTSIDE);
            assertFails("COPY (SELECT 1) TO '" + location + "'").hasMessageContaining(OUTSIDE);
        }
        assertFails("FROM '~/in/../n.csv'").hasMessageContaining("cannot have the parts");
        assertFails("SET data_location = '~/out'").hasMessageContaining(OUTSIDE);
        assertFails("CREATE SECRET mine " + SeaweedFs.secret(elsewhere.port()))
                .hasMessageContaining("cannot set ENDPOINT");
        assertFails("DROP SECRET owner").hasMessageContaining("only its own");
        assertThat(rows("FROM secrets()")).isEmpty();
        assertThat(proxy.requests()).isEmpty();
        assertThat(elsewhere.requests()).isEmpty();
    }

    @Test
    void thePathsInATablesLogAreConfinedToo() {
        run("COPY (SELECT 1::BIGINT AS i) TO '~/out.parquet'; COPY (FROM '~/out.parquet') TO '@/out.parquet'");
        List<String> paths =
                List.of(lake + "out.parquet", "s3a" + lake.substring(2) + "out.parquet", folder + "/out.parquet");
        for (int i = 0; i < paths.size(); i++) {
            put("in/" + i + "/_delta_log/00000000000000000000.json", deltaLog(paths.get(i)));
            run("RESET allowed_paths");
            assertThat(rows("FROM '~/in/" + i + "'")).isEqualTo("1");
            run("SET allowed_paths = '~/in'");
            assertFails("FROM '~/in/" + i + "'").hasMessageContaining(OUTSIDE);
        }
    }

    @Test
    void theCachesGiveNoSessionWhatItsOwnKeysWouldNot() {
        run("COPY " + NUMBERS + " TO '~/d/n.parquet'; COPY " + NUMBERS + " TO '~/n.parquet'; COPY " + NUMBERS
                + " TO '~/n.csv'");
        put("d/_delta_log/00000000000000000000.json", deltaLog("n.parquet"));
        try (Database database = Sheaf.database();
                Session owner = database.connect();
                Session colleague = database.connect();
                Session guest = database.connect()) {
            owner.execute(createSecret + "; SET column_cache = '64MB'");
            guest.execute(resolve("SET allowed_paths = '~/'; CREATE SECRET owner " + GUEST));
            // The guest may list and look, as a policy can allow, and is refused only the bytes.
            var seen = new ConcurrentHashMap<String, HttpMessage>();
            proxy.inject("HEAD|list-type|_delta_log", ALWAYS, exchange -> {
                if (!seen.containsKey(exchange.request().line())) {
                    seen.put(exchange.request().line(), exchange.ask(exchange.request()));
                }
                exchange.answer(seen.get(exchange.request().line()));
            });
            for (String location : List.of("~/n.parquet", "~/n.csv", "~/d")) {
                String query = "SELECT sum(i), count(*) FROM '" + location + "'";
                for (int again = 0; again < 3; again++) {
                    assertThat(rows(owner, query)).isEqualTo(TOTAL);
                }
                assertThatThrownBy(() -> rows(guest, query)).hasMessageContaining("AccessDenied");
            }
            int fetched = requests("GET .*n.parquet").size();
            assertThat(rows(colleague, "SELECT sum(i), count(*) FROM '~/n.parquet'"))
                    .isEqualTo(TOTAL);
            assertThat(requests("GET .*n.parquet")).hasSize(fetched);
        }
    }
}
