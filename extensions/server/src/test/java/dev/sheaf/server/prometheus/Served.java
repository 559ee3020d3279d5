package dev.sheaf.server.prometheus;

import dev.sheaf.Database;
import dev.sheaf.Row;
import dev.sheaf.Session;
import dev.sheaf.server.SheafServer;
import java.util.List;

/** A database with its server on loopback, and a client for each token. */
final class Served implements AutoCloseable {
    static final String WRITE_TOKEN = "a-token-that-writes";
    static final String READ_TOKEN = "a-token-that-reads";
    static final int REQUEST_BYTES = 4 << 20;

    final Database database;
    final SheafServer server;
    final ApiClient writer;
    final ApiClient reader;

    Served(Database database) {
        this.database = database;
        server = SheafServer.on(database, WRITE_TOKEN)
                .readToken(READ_TOKEN)
                .maxRequestBytes(REQUEST_BYTES)
                .flightPort(0)
                .httpPort(0)
                .start();
        writer = new ApiClient(server.httpUri(), WRITE_TOKEN);
        reader = new ApiClient(server.httpUri(), READ_TOKEN);
    }

    void execute(String script) {
        try (Session session = database.connect()) {
            session.execute(script);
        }
    }

    List<String> rows(String query) {
        try (Session session = database.connect()) {
            return session.sql(query).execute().toList().stream()
                    .map(Row::toString)
                    .toList();
        }
    }

    @Override
    public void close() {
        try (database;
                server;
                writer) {
            reader.close();
        }
    }
}
