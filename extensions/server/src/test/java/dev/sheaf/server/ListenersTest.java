package dev.sheaf.server;

import static dev.sheaf.server.TestClient.assertFails;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.arrow.flight.FlightStatusCode.NOT_FOUND;
import static org.apache.arrow.flight.FlightStatusCode.RESOURCE_EXHAUSTED;
import static org.apache.arrow.flight.FlightStatusCode.UNAUTHENTICATED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.sheaf.server.access.TokenFile;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.KeyStore;
import java.sql.Connection;
import java.sql.DriverManager;
import java.time.Duration;
import java.util.Base64;
import java.util.concurrent.CompletableFuture;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.apache.arrow.flight.FlightInfo;
import org.apache.arrow.flight.FlightRuntimeException;
import org.apache.arrow.flight.FlightStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tokens, TLS, limits and closing. */
class ListenersTest extends ServerFixture {
    @TempDir
    Path secrets;

    @Test
    void onlyTheHealthCheckNeedsNoToken() throws Exception {
        serve();
        assertThat(server.httpUri()).hasHost("127.0.0.1");
        assertThat(get("/-/ready").statusCode()).isEqualTo(200);
        assertThat(get("/metrics").statusCode()).isEqualTo(401);
        assertThat(get("/-/ready/../../metrics").statusCode()).isEqualTo(401);
        for (String wrong : new String[] {"Bearer", "Bearer " + TOKEN + "x", "Basic !", TOKEN, basic(TOKEN + ":")}) {
            assertThat(get("/metrics", "Authorization", wrong).statusCode()).isEqualTo(401);
        }
        assertThat(get("/metrics", "Authorization", basic("anyone:" + TOKEN)).body())
                .contains("sheaf_sharing_saved_bytes_total 0");
        assertThat(get("/nothing", "Authorization", "bearer " + TOKEN).statusCode())
                .isEqualTo(404);

        TestClient stranger = client("wrong");
        assertFails(UNAUTHENTICATED, "token", () -> stranger.rows("SELECT 1"));
        assertFails(UNAUTHENTICATED, "token", stranger.sql::getCatalogs);
        assertFails(
                UNAUTHENTICATED, "token", () -> stranger.flight.listActions().forEach(_ -> {}));
        assertThat(metric("sheaf_sessions")).isZero();
    }

    private static String basic(String userAndPassword) {
        return "Basic " + Base64.getEncoder().encodeToString(userAndPassword.getBytes(UTF_8));
    }

    @Test
    void unsafeOptionsAreRefusedBeforeListening() {
        // Were the first check missing, the empty token would still keep this from binding.
        assertThatThrownBy(SheafServer.on(database, "").address(InetAddress.ofLiteral("0.0.0.0"))::start)
                .hasMessageContaining("--allow-plaintext");
        assertThatThrownBy(SheafServer.on(database, "")::start).hasMessageContaining("empty");
        assertThatThrownBy(() -> serve(options -> options.readToken(TOKEN))).hasMessageContaining("must differ");
        assertThatThrownBy(() -> serve(options -> options.data(data.resolve("missing"))))
                .hasMessageContaining("missing");
        assertThatThrownBy(() -> serve(options -> options.data(Path.of(data + "," + secrets))))
                .hasMessageContaining("comma");
        serve();
        assertThatThrownBy(
                        () -> serve(options -> options.httpPort(server.httpUri().getPort())))
                .hasMessageContaining("Cannot listen for HTTP");
    }

    @Test
    void aGeneratedTokenIsPrivateAndLasts() throws IOException {
        Path folder = secrets.resolve("new");
        String token = TokenFile.read(folder, "token");
        assertThat(token)
                .hasSize(64)
                .isEqualTo(TokenFile.read(folder, "token"))
                .isNotEqualTo(TokenFile.read(folder, "other"));
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(folder.resolve("token"))))
                .isEqualTo("rw-------");
        Files.setPosixFilePermissions(folder.resolve("token"), PosixFilePermissions.fromString("rw-r-----"));
        assertThatThrownBy(() -> TokenFile.read(folder, "token")).hasMessageContaining("Others than its owner");
    }

    @Test
    void tlsCoversBothProtocols() throws Exception {
        Path store = secrets.resolve("keys.p12");
        Process keytool = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "keytool")
                                .toString(),
                        "-genkeypair",
                        "-keyalg",
                        "EC",
                        "-dname",
                        "CN=test",
                        "-ext",
                        "san=ip:127.0.0.1",
                        "-storepass",
                        "secret",
                        "-keystore",
                        store.toString())
                .start();
        assertThat(keytool.waitFor()).isZero();
        KeyStore keys = KeyStore.getInstance(store.toFile(), "secret".toCharArray());
        Path certificate = pem("CERTIFICATE", keys.getCertificate("mykey").getEncoded());
        Path key =
                pem("PRIVATE KEY", keys.getKey("mykey", "secret".toCharArray()).getEncoded());
        assertThatThrownBy(() -> serve(options -> options.tls(certificate, key).data(secrets)))
                .hasMessageContaining("every client could read");
        assertThatThrownBy(() -> serve(options -> options.tls(key, key))).hasMessageContaining("certificate");
        serve(options -> options.tls(certificate, key));

        var trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init(keys);
        SSLContext tls = SSLContext.getInstance("TLS");
        tls.init(null, trust.getTrustManagers(), null);
        try (HttpClient https = HttpClient.newBuilder().sslContext(tls).build()) {
            var request =
                    HttpRequest.newBuilder(server.httpUri().resolve("/-/ready")).build();
            assertThat(https.send(request, HttpResponse.BodyHandlers.discarding())
                            .sslSession())
                    .isPresent();
        }
        try (Connection connection = DriverManager.getConnection("jdbc:arrow-flight-sql://"
                + server.flightUri().getAuthority() + "?token=" + TOKEN + "&tlsRootCerts=" + certificate)) {
            assertThat(connection.getMetaData().getDatabaseProductName()).isEqualTo("Sheaf");
        }
        assertThatThrownBy(() -> client(TOKEN).rows("SELECT 1")).isInstanceOf(FlightRuntimeException.class);
    }

    private Path pem(String label, byte[] content) throws IOException {
        return Files.writeString(
                secrets.resolve(label.replace(' ', '-')),
                "-----BEGIN " + label + "-----\n" + Base64.getMimeEncoder().encodeToString(content) + "\n-----END "
                        + label + "-----\n");
    }

    @Test
    void whatIsPastALimitIsRefused() throws Exception {
        serve(options -> options.maxSessions(1).maxOpenResults(2).maxRequestBytes(1000));
        TestClient client = client(TOKEN);
        FlightInfo first = client.sql.execute("SELECT 1");
        var _ = client.sql.execute("SELECT 2");
        assertFails(RESOURCE_EXHAUSTED, "2 open results", () -> client.rows("SELECT 3"));
        assertThat(client.rows(first)).containsExactly("1");
        assertThat(client.rows("SELECT 3")).containsExactly("3");
        assertFails(RESOURCE_EXHAUSTED, "1000", () -> client.rows("SELECT '" + "x".repeat(1000) + "'"));

        TestClient second = client(TOKEN);
        assertFails(RESOURCE_EXHAUSTED, "1 sessions", () -> second.rows("SELECT 1"));
        client.close();
        eventually("its place is free", () -> metric("sheaf_sessions") == 0);
        assertThat(second.rows("SELECT 1")).containsExactly("1");
    }

    @Test
    void whatIsIdleIsClosed() throws Exception {
        owner.execute("CREATE TABLE t AS SELECT 1");
        serve(options -> options.idleTime(Duration.ofSeconds(1)));
        TestClient client = client(TOKEN);
        client.sql.executeUpdate("BEGIN; DELETE FROM t");
        FlightInfo unread = client.sql.execute(ENDLESS);
        try (var silent =
                new Socket(server.httpUri().getHost(), server.httpUri().getPort())) {
            silent.getOutputStream().write("GET /-/ready HTTP/1.1\r\n".getBytes(UTF_8));
            assertThat(silent.getInputStream().read()).isEqualTo(-1);
        }
        eventually("the session closes", () -> metric("sheaf_sessions") == 0);
        awaitRunning(0);
        assertFails(NOT_FOUND, "expired", () -> client.rows(unread));
        assertFails(NOT_FOUND, "rolled back", () -> client.rows("COMMIT"));
        assertThat(client.rows("FROM t")).containsExactly("1");
    }

    @Test
    void closingLetsRunningCallsFinish() throws Exception {
        serve(options -> options.shutdownTime(Duration.ofMinutes(1)));
        TestClient client = client(TOKEN);
        FlightStream stream = client.open(client.sql.execute("FROM range(1000000)"));
        long rows = stream.next() ? stream.getRoot().getRowCount() : 0;
        var closing = CompletableFuture.runAsync(server::close);
        eventually("it takes no further call", () -> catchThrowable(() -> get("/-/ready")) != null);
        while (stream.next()) {
            rows += stream.getRoot().getRowCount();
        }
        assertThat(rows).isEqualTo(1_000_000);
        closing.get();
    }

    @Test
    void closingCancelsWhatOutlastsItsTime() throws Exception {
        serve();
        TestClient client = client(TOKEN);
        var change = CompletableFuture.supplyAsync(() -> client.sql.executeUpdate("CREATE TABLE t AS " + ENDLESS));
        FlightStream query = client.open(client.sql.execute(ENDLESS));
        assertThat(query.getSchema().getFields()).hasSize(1);
        server.close();
        assertThatThrownBy(change::get).hasCauseInstanceOf(FlightRuntimeException.class);
        assertThatThrownBy(query::next).isInstanceOf(FlightRuntimeException.class);
        awaitRunning(0);
        assertThat(valueOf("SELECT count(*) FROM information_schema.tables")).isEqualTo("0");
    }
}
