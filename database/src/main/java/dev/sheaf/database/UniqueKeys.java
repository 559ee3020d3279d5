package dev.sheaf.database;

import static java.util.stream.Collectors.joining;

import dev.sheaf.catalog.CatalogEntry;
import dev.sheaf.catalog.CatalogEntry.InMemory;
import dev.sheaf.catalog.KeyCheck;
import dev.sheaf.database.catalog.Binders;
import dev.sheaf.database.catalog.SqlText;
import dev.sheaf.database.result.BatchRow;
import dev.sheaf.database.result.Cancellation;
import dev.sheaf.database.result.QueryOutput;
import dev.sheaf.error.SheafException;
import dev.sheaf.error.SqlState;
import dev.sheaf.exec.function.cast.TextForms;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.logical.catalog.QualifiedName;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.statement.Statement;
import java.util.List;
import java.util.stream.IntStream;

/** Checks that no two rows have one key, by a query: there is no index structure. A key that holds a NULL equals no other. */
record UniqueKeys(Binders binders, QueryRunner runner, Cancellation cancellation) implements KeyCheck {
    @Override
    public void check(InMemory table) {
        check(table, table.indexes());
    }

    void check(InMemory table, List<Statement.Index> indexes) {
        check(table.withTable(table.table().emptied()), table, indexes);
    }

    /** {@code kept} has rows whose keys are known to differ. */
    void checkAdded(InMemory kept, InMemory added) {
        check(kept, added, kept.indexes());
    }

    private void check(InMemory kept, InMemory added, List<Statement.Index> indexes) {
        indexes.stream().filter(Statement.Index::unique).forEach(index -> checkKey(kept, added, index.columns()));
    }

    private void checkKey(InMemory kept, InMemory added, List<String> key) {
        List<String> names = key.stream().map(SqlText::name).toList();
        String known = names.stream().map(name -> name + " IS NOT NULL").collect(joining(" AND "));
        String firstDuplicate = """
                SELECT %1$s FROM (SELECT %1$s FROM kept SEMI JOIN added USING (%1$s) UNION ALL SELECT %1$s FROM added)
                WHERE %2$s GROUP BY %1$s HAVING count(*) > 1 LIMIT 1""".formatted(String.join(", ", names), known);
        Plan plan = Query.parse(firstDuplicate).bind(binders.over(List.of(named("kept", kept), named("added", added))));
        try (QueryOutput output = runner.start(plan, cancellation)) {
            Batch duplicate = output.next();
            if (duplicate != null) {
                String values = IntStream.range(0, key.size())
                        .mapToObj(i -> TextForms.format(new BatchRow(output.fields(), duplicate, 0).get(i)))
                        .collect(joining(", "));
                throw new SheafException(
                        SqlState.UNIQUE_VIOLATION,
                        "Duplicate key (%s) violates the unique constraint of %s (%s)"
                                .formatted(values, kept.name(), String.join(", ", key)));
            }
        }
    }

    private static CatalogEntry named(String name, InMemory table) {
        return new InMemory(new QualifiedName(QualifiedName.MAIN, name), table.columns(), table.table(), List.of());
    }
}
