package dev.sheaf.engine.differential;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.Result;
import dev.sheaf.Results;
import dev.sheaf.Row;
import dev.sheaf.Session;
import dev.sheaf.Sheaf;
import dev.sheaf.engine.ApiBridge;
import dev.sheaf.engine.Database;
import dev.sheaf.error.SheafException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Runs batches in one session, under any {@link Variation}. */
final class SheafEngine implements AutoCloseable {
    private static final Duration TIMEOUT = Duration.ofSeconds(60);

    private final Session session = Sheaf.open();
    private final Database database = ApiBridge.get().database(session.sql("SELECT 1"));
    private final Map<String, Table> loaded = new HashMap<>();
    private final Path folder;

    SheafEngine(Path folder) {
        this.folder = folder;
        session.set("threads", "1");
    }

    void load(Table table) {
        if (!table.equals(loaded.put(table.name(), table))) {
            Scope.concat(table.creation(), table.moveTo(folder)).forEach(this::execute);
        }
    }

    List<Answer> answers(List<RandomQuery> batch, Variation variation) {
        variation.statements().forEach(this::execute);
        database.skipRules(variation.skippedRules());
        String script = batch.stream().map(RandomQuery::sql).collect(Collectors.joining(";\n"));
        try (Results results = session.execute(script, TIMEOUT)) {
            return IntStream.range(0, batch.size())
                    .mapToObj(i -> read(results.get(i), batch.get(i).ordered()))
                    .toList();
        } catch (SheafException e) {
            return Collections.nCopies(batch.size(), Answer.failure(e));
        } finally {
            database.skipRules(Set.of());
            variation
                    .settings()
                    .keySet()
                    .forEach(name -> execute(name.equals("threads") ? "SET threads = 1" : "RESET " + name));
        }
    }

    private static Answer read(Result result, boolean ordered) {
        var rows = new ArrayList<List<Object>>();
        try {
            for (Row row : result.rows()) {
                rows.add(IntStream.range(0, row.size())
                        .mapToObj(i -> Answer.cell(row.get(i)))
                        .toList());
            }
        } catch (SheafException e) {
            return Answer.failure(e);
        }
        return Answer.of(rows, ordered);
    }

    private void execute(String sql) {
        session.execute(sql).close();
    }

    @Override
    public void close() {
        session.close();
        assertThat(database.budget().used()).as("bytes outstanding").isZero();
    }
}
