package dev.sheaf.benchmarks.comparison;

import dev.sheaf.database.catalog.SqlText;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;

/** One engine's connections to one database, which has a view or a table for each Parquet file of a trial's folder. */
final class Connections implements AutoCloseable {
    private final Engine engine;
    private final List<Connection> pool = new ArrayList<>();
    private final ExecutorService clients = Executors.newCachedThreadPool();

    Connections(Engine engine, Trial trial, Path folder, Map<String, String> settings)
            throws IOException, SQLException {
        this.engine = engine;
        pool.add(engine.connect());
        while (pool.size() < trial.connections()) {
            pool.add(engine.connectBeside(pool.getFirst()));
        }
        for (Connection connection : pool) {
            for (Map.Entry<String, String> setting : settings.entrySet()) {
                Engine.execute(connection, "SET " + setting.getKey() + " = " + SqlText.string(setting.getValue()));
            }
        }
        String kind = engine == Engine.DUCKDB && trial == Trial.LOADED ? "TABLE" : "VIEW";
        try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "*.parquet")) {
            for (Path file : files) {
                String table = file.getFileName().toString().replace(".parquet", "");
                Engine.execute(
                        pool.getFirst(),
                        "CREATE " + kind + " " + SqlText.name(table) + " AS FROM " + SqlText.string(file.toString()));
            }
        }
    }

    /** The rows of each query. One connection gets them all at once, and several take them from a queue. */
    List<Answer> answer(List<String> queries) throws SQLException, InterruptedException {
        if (pool.size() == 1) {
            return engine.answer(pool.getFirst(), queries);
        }
        var answers = new Answer[queries.size()];
        var next = new AtomicInteger();
        List<Callable<Connection>> work = pool.stream()
                .<Callable<Connection>>map(connection -> () -> {
                    for (int query = next.getAndIncrement(); query < answers.length; query = next.getAndIncrement()) {
                        answers[query] = engine.answer(connection, List.of(queries.get(query)))
                                .getFirst();
                    }
                    return connection;
                })
                .toList();
        for (Future<Connection> client : clients.invokeAll(work)) {
            if (client.state() == Future.State.FAILED) {
                throw new SQLException(client.exceptionNow().getMessage(), client.exceptionNow());
            }
        }
        return List.of(answers);
    }

    @Override
    public void close() throws SQLException {
        clients.close();
        for (Connection connection : pool.reversed()) {
            connection.close();
        }
    }
}
