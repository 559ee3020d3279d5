package dev.sheaf.differential;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.database.ClientContext;
import dev.sheaf.database.result.BatchRow;
import dev.sheaf.database.result.Cancellation;
import dev.sheaf.database.result.JavaValues;
import dev.sheaf.database.result.Outcome;
import dev.sheaf.database.result.QueryOutput;
import dev.sheaf.database.result.RowCursor;
import dev.sheaf.error.SheafException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Runs batches in one session, under any {@link Variation}. */
final class SheafEngine implements AutoCloseable {
    private static final Duration TIMEOUT = Duration.ofSeconds(60);

    private final FickleBudget budget = new FickleBudget();
    private final ClientContext database = new ClientContext(InstantSource.system(), budget);
    private final Map<String, Table> loaded = new HashMap<>();
    private final Path folder;

    SheafEngine(Path folder) {
        this.folder = folder;
        database.set("temp_directory", folder.toString());
        ShortForms.DEFINITIONS.forEach(this::execute);
        vary(Variation.NONE, 0);
    }

    void load(Table table) {
        if (!table.equals(loaded.put(table.name(), table))) {
            Scope.concat(table.creation(), table.moveTo(folder)).forEach(this::execute);
        }
    }

    List<Answer> answers(List<RandomQuery> batch, Variation variation) {
        String script = batch.stream().map(RandomQuery::sql).collect(Collectors.joining(";\n"));
        vary(variation, script.hashCode());
        try {
            List<Outcome> outcomes = database.execute(script, new Cancellation(TIMEOUT));
            return IntStream.range(0, batch.size())
                    .mapToObj(i ->
                            read((QueryOutput) outcomes.get(i), batch.get(i).ordered()))
                    .toList();
        } catch (SheafException e) {
            return Collections.nCopies(batch.size(), Answer.failure(e));
        } finally {
            variation.settings().keySet().forEach(name -> execute("RESET " + name));
            vary(Variation.NONE, 0);
        }
    }

    private void vary(Variation variation, long seed) {
        // With one thread a failure repeats.
        database.set("threads", "1");
        variation.settings().forEach(database::set);
        database.skipRules(variation.skippedRules());
        budget.setFickle(variation.spilling(), seed);
    }

    private static Answer read(QueryOutput output, boolean ordered) {
        var rows = new ArrayList<List<Object>>();
        try (output) {
            var cursor = new RowCursor(output);
            while (cursor.advance()) {
                BatchRow row = cursor.current();
                rows.add(IntStream.range(0, row.fields().size())
                        .mapToObj(column -> Answer.cell(JavaValues.natural(row.get(column))))
                        .toList());
            }
        } catch (SheafException e) {
            return Answer.failure(e);
        }
        return Answer.of(rows, ordered);
    }

    private void execute(String sql) {
        database.execute(sql, new Cancellation()).forEach(Outcome::close);
    }

    @Override
    public void close() {
        database.close();
        assertThat(budget.used()).as("bytes outstanding").isZero();
        assertThat(database.disk().used()).as("bytes of spill files").isZero();
    }
}
