package dev.sheaf.database;

import static java.util.stream.Collectors.joining;

import dev.sheaf.database.catalog.CatalogEntry.InMemory;
import dev.sheaf.database.catalog.SessionCatalog;
import dev.sheaf.database.catalog.SqlText;
import dev.sheaf.database.result.BatchRow;
import dev.sheaf.database.result.Cancellation;
import dev.sheaf.database.result.QueryOutput;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.function.cast.TextForms;
import dev.sheaf.exec.function.registry.FunctionRegistry;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.logical.catalog.Catalog;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.statement.Statement;
import dev.sheaf.sql.Binder;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Checks that new rows repeat no key of a table, by a query: there is no index structure. As in SQL, a key that holds
 * a NULL equals no other.
 *
 * @param kept rows whose keys are known to differ
 */
record UniqueKeys(
        SessionCatalog catalog, QueryRunner runner, Cancellation cancellation, InMemory kept, InMemory added) {
    void check(List<Statement.Index> indexes) {
        indexes.stream().filter(Statement.Index::unique).forEach(index -> checkKey(index.columns()));
    }

    private void checkKey(List<String> key) {
        List<String> names = key.stream().map(SqlText::name).toList();
        String known = names.stream().map(name -> name + " IS NOT NULL").collect(joining(" AND "));
        String firstDuplicate = """
                SELECT %1$s FROM (SELECT %1$s FROM kept SEMI JOIN added USING (%1$s) UNION ALL SELECT %1$s FROM added)
                WHERE %2$s GROUP BY %1$s HAVING count(*) > 1 LIMIT 1""".formatted(String.join(", ", names), known);
        try (QueryOutput output = runner.start(plan(firstDuplicate), cancellation)) {
            Batch duplicate = output.next();
            if (duplicate != null) {
                String values = IntStream.range(0, key.size())
                        .mapToObj(i -> TextForms.format(new BatchRow(output.fields(), duplicate, 0).get(i)))
                        .collect(joining(", "));
                throw new SheafException(
                        ErrorKind.DATA,
                        "Duplicate key (%s) violates the unique constraint of %s (%s)"
                                .formatted(values, kept.name(), String.join(", ", key)));
            }
        }
    }

    Plan addedRows() {
        return plan("FROM added");
    }

    private Plan plan(String query) {
        Catalog tables = catalog.snapshotOf(Map.of("kept", kept, "added", added));
        return Query.parse(query).bind(new Binder(tables, FunctionRegistry.builtIn(), Instant.EPOCH));
    }
}
