package dev.sheaf.iceberg.commit;

import dev.sheaf.catalog.Transaction;
import dev.sheaf.error.SheafException;
import dev.sheaf.iceberg.commit.FileChanges.Cut;
import dev.sheaf.iceberg.commit.FileChanges.Deletion;
import dev.sheaf.iceberg.read.IcebergFile;
import dev.sheaf.iceberg.write.DeleteWriter;
import dev.sheaf.iceberg.write.NewFiles;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Makes a transaction's changes to the files of a table apply to a version of it that was committed meanwhile. */
record Rebase(Warehouse warehouse, StoredTable ours, StoredTable theirs) {
    /** Throws a conflict unless the rows that it deletes are all still there. {@code files} gets the new delete files. */
    FileChanges changes(NewFiles files) {
        FileChanges changes = ours.changes();
        Map<String, IcebergFile> theirFiles = new HashMap<>();
        if (!changes.cuts().isEmpty()) {
            theirs.files().forEach(file -> theirFiles.put(FileChanges.locationOf(file), file));
        }
        Map<String, Cut> unaffected = new HashMap<>();
        List<Deletion> toRepeat = new ArrayList<>();
        List<Cut> moved = new ArrayList<>();
        changes.cuts().forEach((location, cut) -> {
            IcebergFile now = theirFiles.get(location);
            if (now != null && now.deletedRows().equals(cut.before().deletedRows())) {
                unaffected.put(location, new Cut(now, cut.after()));
            } else if (changes.isMerge() || (now != null && cut.deletedRows().intersects(now.deletedRows()))) {
                throw conflict();
            } else if (now == null) {
                moved.add(cut);
            } else {
                toRepeat.add(new Deletion(now, cut.deletedRows()));
            }
        });
        if (changes.isMerge()) {
            return new FileChanges(changes.added(), unaffected, true);
        }
        if (!moved.isEmpty()) {
            toRepeat.addAll(new RowLineage(warehouse, theirs)
                    .follow(moved, ours.metadata().lastSequenceNumber())
                    .orElseThrow(this::conflict));
        }
        return new FileChanges(changes.added(), unaffected)
                .deleting(toRepeat, new DeleteWriter(theirs.metadata(), files));
    }

    private SheafException conflict() {
        return Transaction.conflict("another transaction has changed the same row of \"" + ours.name() + "\"");
    }
}
