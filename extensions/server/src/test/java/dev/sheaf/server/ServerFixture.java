package dev.sheaf.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.Database;
import dev.sheaf.Session;
import dev.sheaf.Sheaf;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A database in memory, and a server for it on free loopback ports. */
@Timeout(120)
abstract class ServerFixture {
    static final String TOKEN = "writer-token";
    static final String READ_TOKEN = "reader-token";

    /** It gives no row for hours. */
    static final String ENDLESS = "SELECT sum(hash(i) % 7) FROM range(1000000000000000) t(i)";

    @TempDir
    Path data;

    Database database;
    Session owner;
    SheafServer server;

    private final HttpClient http = HttpClient.newHttpClient();
    private final List<AutoCloseable> clients = new ArrayList<>();

    @BeforeEach
    final void openDatabase() {
        database = Sheaf.database();
        owner = database.connect();
    }

    final void serve() {
        serve(options -> options);
    }

    final void serve(UnaryOperator<SheafServer.Builder> options) {
        server = options.apply(SheafServer.on(database, TOKEN)
                        .readToken(READ_TOKEN)
                        .data(data)
                        .flightPort(0)
                        .httpPort(0)
                        .shutdownTime(Duration.ZERO))
                .start();
    }

    @AfterEach
    final void closeAll() throws Exception {
        try (Database _ = database;
                SheafServer _ = server;
                HttpClient _ = http) {
            for (AutoCloseable client : clients.reversed()) {
                client.close();
            }
        }
    }

    final <T extends AutoCloseable> T closedLater(T client) {
        clients.add(client);
        return client;
    }

    final Connection jdbc(String options) throws SQLException {
        return closedLater(DriverManager.getConnection(
                "jdbc:arrow-flight-sql://" + server.flightUri().getAuthority() + "?useEncryption=false&" + options));
    }

    final TestClient client(String token) {
        return closedLater(new TestClient(server.flightUri(), token));
    }

    final HttpResponse<String> get(String path, String... headers) throws IOException, InterruptedException {
        var request = HttpRequest.newBuilder(server.httpUri().resolve(path));
        return http.send(
                (headers.length == 0 ? request : request.headers(headers)).build(),
                HttpResponse.BodyHandlers.ofString());
    }

    final long metric(String name) throws IOException, InterruptedException {
        return get("/metrics", "Authorization", "Bearer " + READ_TOKEN)
                .body()
                .lines()
                .filter(line -> line.startsWith(name + " "))
                .mapToLong(line -> Long.parseLong(line.substring(name.length() + 1)))
                .findFirst()
                .orElseThrow();
    }

    /** The first value of a query, as the application itself sees it. */
    final String valueOf(String query) {
        return owner.sql(query).execute().toList().getFirst().value(0).toString();
    }

    final void awaitRunning(int queries) throws Exception {
        String running = "SELECT count(*) FROM query_log() WHERE status = 'running' AND query NOT LIKE '%query_log%'";
        eventually(queries + " queries run", () -> valueOf(running).equals(String.valueOf(queries)));
    }

    static void eventually(String what, Callable<Boolean> condition) throws Exception {
        long deadline = System.nanoTime() + Duration.ofSeconds(60).toNanos();
        while (!condition.call()) {
            assertThat(deadline - System.nanoTime()).as(what).isPositive();
            Thread.sleep(20);
        }
    }
}
