package dev.sheaf.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.sheaf.datasource.ScannedRows;
import dev.sheaf.datasource.memory.MemoryTable;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.ConstantVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.logical.catalog.QualifiedName;
import dev.sheaf.logical.statement.Statement;
import dev.sheaf.logical.statement.Statement.OnConflict;
import dev.sheaf.storage.AllowedPaths;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Random transactions on one table, against lists of rows that carry their identity. */
class RowMergeTest {
    private static final QualifiedName TABLE = new QualifiedName("main", "t");
    private static final KeyCheck NO_KEYS = (_, _) -> {};

    private final MemoryBudget budget = new MemoryBudget(1 << 26);
    private final CatalogStore store = new CatalogStore("main", MemoryEntry.factory(budget));
    private long nextValue;

    /** Every version of a row has a value of its own. */
    private record Row(long id, long value) {}

    private final class Client {
        final SessionCatalog session = new SessionCatalog(
                new Catalogs(store, budget.reclaimer()),
                () -> AllowedPaths.ANYWHERE,
                MemoryEntry.factory(budget),
                InstantSource.system());
        List<Row> base;
        List<Row> rows;

        void begin(List<Row> committed) {
            session.begin(false);
            var _ = session.view();
            base = List.copyOf(committed);
            rows = new ArrayList<>(committed);
        }

        void change(Random random) {
            var positions = new BitSet();
            random.ints(rows.isEmpty() ? 0 : 2, 0, Math.max(rows.size(), 1)).forEach(positions::set);
            int kind = random.nextInt(3);
            session.write(TABLE, NO_KEYS, transaction -> {
                try (TableEdit edit = transaction.table(TABLE).edit()) {
                    if (kind == 0) {
                        positions.stream().boxed().toList().reversed().forEach(row -> rows.remove((int) row));
                        edit.delete(positions.stream().asLongStream().toArray());
                    } else if (kind == 1) {
                        positions.stream().forEach(row -> {
                            rows.set(row, new Row(rows.get(row).id(), nextValue++));
                            edit.update(batchOf(rows.get(row)), new long[] {row});
                        });
                    } else {
                        List<Row> added = fresh(2);
                        rows.addAll(added);
                        added.forEach(row -> edit.insert(batchOf(row)));
                    }
                    TableEdit.Result result = edit.finish();
                    transaction.changeRows(result.table(), result.changes());
                }
                return null;
            });
        }

        /** The rows after its commit, or null if a row that it changed is no longer as it saw it. */
        List<Row> mergedInto(List<Row> committed) {
            var merged = new ArrayList<>(committed);
            for (Row seen : base) {
                Row mine = rows.stream()
                        .filter(row -> row.id() == seen.id())
                        .findAny()
                        .orElse(null);
                if (!seen.equals(mine)) {
                    if (!merged.contains(seen)) {
                        return null;
                    }
                    merged.set(merged.indexOf(seen), mine);
                }
            }
            merged.removeIf(Objects::isNull);
            rows.stream()
                    .filter(row -> base.stream().noneMatch(seen -> seen.id() == row.id()))
                    .forEach(merged::add);
            return merged;
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4})
    void transactionsConflictOnlyOnTheSameRow(int seed) {
        var random = new Random(seed);
        List<Row> committed = fresh(60);
        MemoryTable first = append(MemoryTable.empty("t", List.of(new Field("n", DataType.BIGINT)), budget), committed);
        store.write(
                TABLE,
                NO_KEYS,
                transaction -> transaction.create(
                        TABLE, Statement.Kind.TABLE, OnConflict.FAIL, name -> MemoryEntry.of(name, first)));
        List<Client> clients = Stream.generate(Client::new).limit(4).toList();
        int merges = 0;
        int conflicts = 0;
        for (int step = 0; step < 1500; step++) {
            Client client = clients.get(random.nextInt(clients.size()));
            if (!client.session.isInTransaction()) {
                client.begin(committed);
            } else if (random.nextInt(3) > 0) {
                client.change(random);
                assertThat(values(client.session.view().get(TABLE))).isEqualTo(values(client.rows));
            } else {
                List<Row> merged = client.mergedInto(committed);
                if (merged == null) {
                    conflicts++;
                    assertThatExceptionOfType(SheafException.class)
                            .isThrownBy(() -> client.session.commit(NO_KEYS))
                            .matches(e -> e.kind() == ErrorKind.CONFLICT);
                } else {
                    merges += client.base.equals(committed) ? 0 : 1;
                    client.session.commit(NO_KEYS);
                    committed = merged;
                }
                assertThat(values(store.latest().get(TABLE))).isEqualTo(values(committed));
            }
        }
        assertThat(merges).isGreaterThan(50);
        assertThat(conflicts).isGreaterThan(5);
        clients.forEach(client -> client.session.close());
        store.close();
        assertThat(budget.used()).isZero();
    }

    private List<Row> fresh(int count) {
        return Stream.generate(() -> new Row(nextValue, nextValue++))
                .limit(count)
                .toList();
    }

    private static MemoryTable append(MemoryTable table, List<Row> rows) {
        return table.appendFrom(sink -> rows.forEach(row -> sink.accept(batchOf(row))));
    }

    private static Batch batchOf(Row row) {
        return new Batch(
                new Vector[] {new ConstantVector(Scalar.ofLong(DataType.BIGINT, row.value()))}, Selection.first(1));
    }

    private static List<Long> values(List<Row> rows) {
        return rows.stream().map(Row::value).toList();
    }

    private static List<Long> values(CatalogEntry entry) {
        return ScannedRows.of(((MemoryEntry) entry).rows(), Integer.MAX_VALUE).numbers();
    }
}
