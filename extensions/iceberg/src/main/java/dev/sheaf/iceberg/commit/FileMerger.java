package dev.sheaf.iceberg.commit;

import dev.sheaf.catalog.DurableCatalog;
import dev.sheaf.catalog.Snapshot;
import dev.sheaf.catalog.TableEntry;
import dev.sheaf.catalog.Transaction;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.iceberg.commit.FileChanges.Cut;
import dev.sheaf.iceberg.read.IcebergFile;
import dev.sheaf.iceberg.read.IcebergTypes;
import dev.sheaf.iceberg.write.DataWriter;
import dev.sheaf.iceberg.write.NewFiles;
import dev.sheaf.logical.catalog.QualifiedName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Schema;

/** Rewrites small files, and those with deleted rows, as larger ones. Nobody waits for it unless it has been overtaken. */
public record FileMerger(DurableCatalog catalog, MergePolicy policy) {
    private enum Progress {
        NOTHING_TO_DO,
        MERGED,
        OVERTAKEN
    }

    /** Commits as often as it takes. It ends, whatever is written meanwhile, after as many merges as there were files. */
    public void merge(QualifiedName name) {
        for (long left = mostMerges(name); left > 0; left--) {
            Checkpoint.pass();
            Progress progress = mergeOnce(name);
            if (progress == Progress.OVERTAKEN) {
                progress = catalog.inTurn(List.of(name), () -> mergeOnce(name));
            }
            if (progress == Progress.OVERTAKEN) {
                throw Transaction.conflict("other transactions keep changing the files of \"" + name + "\"");
            }
            if (progress == Progress.NOTHING_TO_DO) {
                return;
            }
        }
    }

    private long mostMerges(QualifiedName name) {
        return catalog.pinned(() -> catalog.latest().get(name) instanceof StoredTable table
                        && !policy.next(table).isEmpty()
                ? table.files().size()
                : 0);
    }

    private Progress mergeOnce(QualifiedName name) {
        return catalog.pinned(() -> {
            if (!(catalog.latest().get(name) instanceof StoredTable table)) {
                return Progress.NOTHING_TO_DO;
            }
            List<List<IcebergFile>> groups = policy.next(table);
            if (groups.isEmpty()) {
                return Progress.NOTHING_TO_DO;
            }
            StoredTable merged = rewrite(table, groups);
            try {
                return catalog.inTurn(List.of(name), () -> commit(merged)) ? Progress.MERGED : Progress.OVERTAKEN;
            } finally {
                merged.release();
            }
        });
    }

    private static StoredTable rewrite(StoredTable table, List<List<IcebergFile>> groups) {
        Warehouse warehouse = table.warehouse();
        var added = new ArrayList<IcebergFile>();
        var cuts = new HashMap<String, Cut>();
        try (NewFiles files = warehouse.newFiles(table.metadata())) {
            for (List<IcebergFile> group : groups) {
                copyRows(table, group, files)
                        .forEach(file -> added.add(
                                warehouse.reader().file(file, table.metadata().spec(), List.of())));
                group.forEach(file -> cuts.put(FileChanges.locationOf(file), new Cut(file, null)));
            }
            return table.with(new FileChanges(added, cuts, true), null);
        }
    }

    private static List<DataFile> copyRows(StoredTable table, List<IcebergFile> group, NewFiles files) {
        DurableCatalog.Host host = table.warehouse().host();
        Schema columns = table.metadata().schema();
        boolean hasLineage = RowLineage.isKnownFor(group);
        Schema written = hasLineage ? RowLineage.addedTo(columns) : columns;
        try (MemoryReservation memory = host.budget().reservation("Merging " + table.name());
                var writer = new DataWriter(
                        table.metadata(), written, IcebergTypes.fields(written), files, memory, host.workers())) {
            if (hasLineage) {
                new RowLineage(table.warehouse(), table).scan(columns, group, writer::write);
            } else {
                host.scanner().accept(table.storedRowsOf(columns, group), writer::write);
            }
            return writer.finish();
        }
    }

    private boolean commit(StoredTable merged) {
        Snapshot latest = catalog.latest();
        if (!(latest.get(merged.name()) instanceof StoredTable now)) {
            return false;
        }
        TableEntry next = null;
        try {
            next = merged.mergedInto(now).table();
            return catalog.commit(latest, Map.of(next.name(), next), _ -> {});
        } catch (SheafException e) {
            if (e.kind() != ErrorKind.CONFLICT) {
                throw e;
            }
            return false;
        } finally {
            if (next != null) {
                next.release();
            }
        }
    }
}
