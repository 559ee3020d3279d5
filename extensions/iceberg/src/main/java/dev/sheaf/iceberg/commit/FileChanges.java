package dev.sheaf.iceberg.commit;

import dev.sheaf.iceberg.read.IcebergFile;
import dev.sheaf.iceberg.write.DeleteWriter;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.DeleteFile;
import org.jspecify.annotations.Nullable;

/**
 * What a transaction has done to the files of a committed snapshot. Immutable.
 *
 * @param added its own data files, each with the rows of it that it has deleted again
 * @param cuts by the locations of the snapshot's files from which it has deleted rows
 * @param isMerge whether the added files have just the rows of the cut ones, which are all gone
 */
record FileChanges(List<IcebergFile> added, Map<String, Cut> cuts, boolean isMerge) {
    static final FileChanges NONE = new FileChanges(List.of(), Map.of());

    FileChanges(List<IcebergFile> added, Map<String, Cut> cuts) {
        this(added, cuts, false);
    }

    /**
     * @param before the file as the snapshot has it
     * @param after with one delete file for all its deleted rows, or null if no row is left
     */
    record Cut(IcebergFile before, @Nullable IcebergFile after) {
        BitSet deletedRows() {
            BitSet rows = after == null
                    ? allRows(before)
                    : (BitSet) after.deletedRows().clone();
            rows.andNot(before.deletedRows());
            return rows;
        }
    }

    /** Rows to delete from a file as it is now, or all of them for null. */
    record Deletion(IcebergFile file, @Nullable BitSet rows) {}

    static String locationOf(IcebergFile file) {
        return file.dataFile().location();
    }

    private static BitSet allRows(IcebergFile file) {
        var rows = new BitSet();
        rows.set(0, Math.toIntExact(file.rowCount()));
        return rows;
    }

    boolean isEmpty() {
        return added.isEmpty() && cuts.isEmpty();
    }

    /** The snapshot's files as they are after these changes, and then the added ones. */
    List<IcebergFile> applyTo(List<IcebergFile> committed) {
        Stream<@Nullable IcebergFile> left = committed.stream().map(file -> {
            Cut cut = cuts.get(locationOf(file));
            return cut == null ? file : cut.after;
        });
        return Stream.concat(left.filter(Objects::nonNull), added.stream()).toList();
    }

    FileChanges adding(List<IcebergFile> files) {
        return new FileChanges(Stream.concat(added.stream(), files.stream()).toList(), cuts);
    }

    FileChanges without(IcebergFile own) {
        return new FileChanges(added.stream().filter(file -> !file.equals(own)).toList(), cuts);
    }

    /** Writes the delete files that this takes. A file without a row left is removed instead. */
    FileChanges deleting(List<Deletion> deletions, DeleteWriter writer) {
        var partial = new ArrayList<DeleteWriter.Deleted>();
        for (Deletion deletion : deletions) {
            if (deletion.rows != null) {
                var rows = (BitSet) deletion.rows.clone();
                rows.or(deletion.file.deletedRows());
                if (rows.cardinality() < deletion.file.rowCount()) {
                    partial.add(new DeleteWriter.Deleted(deletion.file.dataFile(), rows));
                }
            }
        }
        Map<String, DeleteFile> deleteFiles = writer.write(partial);

        Map<String, IcebergFile> own = new LinkedHashMap<>();
        added.forEach(file -> own.put(locationOf(file), file));
        var nextCuts = new LinkedHashMap<>(cuts);
        for (Deletion deletion : deletions) {
            String location = locationOf(deletion.file);
            DeleteFile deletes = deleteFiles.get(location);
            IcebergFile after = deletes == null ? null : deletion.file.withDeleteFiles(List.of(deletes));
            if (own.containsKey(location)) {
                own.compute(location, (_, _) -> after);
            } else {
                nextCuts.compute(location, (_, cut) -> new Cut(cut == null ? deletion.file : cut.before, after));
            }
        }
        return new FileChanges(List.copyOf(own.values()), nextCuts);
    }

    /** The delete files that the transaction has written. */
    List<DeleteFile> deleteFiles() {
        return Stream.concat(
                        added.stream(), cuts.values().stream().map(Cut::after).filter(Objects::nonNull))
                .flatMap(file -> file.deleteFiles().stream())
                .toList();
    }

    /** The files that these changes bring with them. */
    Set<String> locations() {
        var locations = new HashSet<String>();
        added.forEach(file -> locations.add(locationOf(file)));
        deleteFiles().forEach(file -> locations.add(file.location()));
        return locations;
    }
}
