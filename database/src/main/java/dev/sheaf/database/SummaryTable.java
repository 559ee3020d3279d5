package dev.sheaf.database;

import dev.sheaf.catalog.CatalogEntry;
import dev.sheaf.catalog.DurableTable;
import dev.sheaf.catalog.SessionCatalog;
import dev.sheaf.catalog.Snapshot;
import dev.sheaf.catalog.TableEdit;
import dev.sheaf.catalog.TableEntry;
import dev.sheaf.catalog.Transaction;
import dev.sheaf.database.settings.Setting;
import dev.sheaf.exec.function.kernel.Kernels;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.logical.catalog.FileLayout;
import dev.sheaf.logical.catalog.QualifiedName;
import dev.sheaf.logical.catalog.Table;
import dev.sheaf.logical.catalog.TableDefinition;
import dev.sheaf.logical.catalog.TableRole;
import dev.sheaf.logical.catalog.TableRole.SavedStates;
import dev.sheaf.logical.catalog.TableRole.StreamRole;
import dev.sheaf.logical.catalog.TableRole.SummaryRole;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.streams.LiveStream;
import dev.sheaf.streams.UnsavedStates;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** A summary of a database folder: a stored table of its saved states, whose role has its definition. */
record SummaryTable(DurableTable table, SummaryRole role) {
    private static final FileLayout PLAIN = new FileLayout(List.of(), List.of());

    /** Those of a stream, which lie in its schema. */
    static List<SummaryTable> allOf(CatalogEntry stream, Snapshot catalog) {
        var all = new ArrayList<SummaryTable>();
        if (DurableTable.roleOf(stream) instanceof StreamRole source) {
            for (CatalogEntry entry : catalog.entriesIn(stream.name().schema())) {
                if (entry instanceof DurableTable table
                        && table.role() instanceof SummaryRole role
                        && role.streamId().equals(source.id())) {
                    all.add(new SummaryTable(table, role));
                }
            }
        }
        return all;
    }

    /** The caller holds it. Without {@code savesStates} it stays empty. */
    static DurableTable create(
            QualifiedName name,
            SummaryRole role,
            UnsavedStates first,
            boolean savesStates,
            TableEntry.Factory tables,
            QueryRunner runner) {
        List<Field> states = first.rows().roots().getFirst().fields();
        List<Field> numbered = IntStream.range(0, states.size())
                .mapToObj(i -> new Field(
                        i == 0 ? states.get(i).name() : "state_" + i,
                        states.get(i).type()))
                .toList();
        var empty = (DurableTable) tables.create(name, TableDefinition.of(numbered), PLAIN);
        try {
            return savesStates ? new SummaryTable(empty, role).with(first, runner) : empty.withRole(role);
        } finally {
            empty.release();
        }
    }

    /** The windows up to this time are saved as they will stay. */
    long frozenThrough() {
        SavedStates saved = role.saved();
        return saved == null ? TableRole.NEVER : saved.frozenThrough();
    }

    Plan bind(DurableTable stream, DatabaseInstance database) {
        return bind(role, stream, database);
    }

    /** The query sees nothing but the stream as it then was, so that it means the same for as long as its states are kept. */
    static Plan bind(SummaryRole role, DurableTable stream, DatabaseInstance database) {
        QualifiedName name = stream.name().inCatalog(QualifiedName.CATALOG);
        Table columns = LiveStream.definition(
                stream.name().toString(), stream.definition().fields().subList(0, role.streamColumns()));
        Snapshot alone = Snapshot.of(List.of(
                new CatalogEntry.Schema(QualifiedName.ofSchema(name.schema())),
                new CatalogEntry.Provided(name, columns, () -> {})));
        var view = new SessionCatalog.View(
                Map.of(QualifiedName.CATALOG, alone), Snapshot.EMPTY, name.schema(), Instant.EPOCH, Instant.EPOCH);
        try (OwnSession session = OwnSession.open(database, Map.of(Setting.TIME_ZONE.name(), role.zone()))) {
            return Query.parse(role.sql()).bind(session.binders().ofDefinitions(view));
        }
    }

    /** It does nothing if another process has saved meanwhile. */
    void save(UnsavedStates states, Transaction transaction, QueryRunner runner) {
        if (transaction.existing(table.name()) instanceof DurableTable now
                && now.role() instanceof SummaryRole current
                && current.saved() != null
                && current.saved().id().equals(states.baseId())) {
            transaction.redefine(new SummaryTable(now, current).with(states, runner));
        }
    }

    private DurableTable with(UnsavedStates states, QueryRunner runner) {
        try (TableEdit edit = table.edit()) {
            if (states.baseId() != null) {
                runner.forEach(states.outdatedIds(table.rows()), batch -> edit.delete(longsOf(batch)));
            }
            runner.forEach(states.rows(), edit::insert);
            var filled = (DurableTable) edit.finish().table();
            try {
                return filled.withRole(role.with(states.next()));
            } finally {
                filled.release();
            }
        }
    }

    private static long[] longsOf(Batch batch) {
        long[] values = Kernels.longs(batch.column(0).base());
        int[] ids = batch.column(0).ids();
        return Arrays.stream(batch.rows().rows(), 0, batch.count())
                .mapToLong(row -> values[ids[row]])
                .toArray();
    }
}
