package dev.sheaf.database;

import static java.util.stream.Collectors.joining;

import dev.sheaf.catalog.CatalogEntry;
import dev.sheaf.catalog.KeyCheck;
import dev.sheaf.catalog.TableEntry;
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
import dev.sheaf.logical.catalog.Table;
import dev.sheaf.logical.catalog.TableDefinition.Index;
import dev.sheaf.logical.plan.Plan;
import java.util.List;
import java.util.stream.IntStream;

/** Checks that no two rows have one key, by a query: there is no index structure. A key that holds a NULL equals no other. */
record UniqueKeys(Binders binders, QueryRunner runner, Cancellation cancellation) implements KeyCheck {
    @Override
    public void check(TableEntry table, Table suspects) {
        check(table, suspects, table.indexes());
    }

    void check(TableEntry table, Table suspects, List<Index> indexes) {
        indexes.stream().filter(Index::unique).forEach(index -> checkKey(table, suspects, index.columns()));
    }

    private void checkKey(TableEntry table, Table suspects, List<String> key) {
        List<String> names = key.stream().map(SqlText::name).toList();
        String columns = String.join(", ", names);
        String known = names.stream().map(name -> name + " IS NOT NULL").collect(joining(" AND "));
        boolean areAll = suspects.exactRowCount().isPresent()
                && suspects.exactRowCount().equals(table.rows().exactRowCount());
        String firstDuplicate = "SELECT %1$s FROM whole %2$s WHERE %3$s GROUP BY %1$s HAVING count(*) > 1 LIMIT 1"
                .formatted(columns, areAll ? "" : "SEMI JOIN suspects USING (" + columns + ")", known);
        Plan plan = Query.parse(firstDuplicate)
                .bind(binders.over(List.of(named("whole", table.rows()), named("suspects", suspects))));
        try (QueryOutput output = runner.start(plan, cancellation)) {
            Batch duplicate = output.next();
            if (duplicate != null) {
                String values = IntStream.range(0, key.size())
                        .mapToObj(i -> TextForms.format(new BatchRow(output.fields(), duplicate, 0).get(i)))
                        .collect(joining(", "));
                throw new SheafException(
                        SqlState.UNIQUE_VIOLATION,
                        "Duplicate key (%s) violates the unique constraint of %s (%s)"
                                .formatted(values, table.name(), String.join(", ", key)));
            }
        }
    }

    private static CatalogEntry named(String name, Table rows) {
        return new CatalogEntry.Provided(new QualifiedName(QualifiedName.MAIN, name), rows, () -> {});
    }
}
