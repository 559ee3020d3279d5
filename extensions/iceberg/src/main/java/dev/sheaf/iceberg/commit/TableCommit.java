package dev.sheaf.iceberg.commit;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.iceberg.commit.FileChanges.Cut;
import dev.sheaf.iceberg.write.NewFiles;
import dev.sheaf.logical.catalog.QualifiedName;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ExecutorService;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.LocationProviders;
import org.apache.iceberg.RewriteFiles;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotUpdate;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;
import org.apache.iceberg.relocated.com.google.common.util.concurrent.MoreExecutors;
import org.apache.iceberg.util.ContentFileUtil;
import org.apache.iceberg.util.PropertyUtil;
import org.jspecify.annotations.Nullable;

/**
 * One table's part in a commit. A catalog takes the {@link #next} metadata, {@link #force}s the files, and then swaps its
 * pointer. Closing deletes the manifests and metadata, unless it was told to {@link #keep} them. For one thread.
 */
public final class TableCommit implements AutoCloseable {
    /** In the summary of a merge's snapshot. */
    private static final String SAME_ROWS_AS = "sheaf.same-rows-as";

    private static final Pattern METADATA_NUMBER = Pattern.compile("/(\\d{1,18})-[^/]*$");

    private final Warehouse warehouse;
    private final QualifiedName name;
    private final @Nullable TableMetadata base;
    private final FileChanges changes;
    private final NewFiles files;
    private TableMetadata next;

    TableCommit(
            Warehouse warehouse,
            QualifiedName name,
            @Nullable TableMetadata base,
            TableMetadata redefined,
            FileChanges changes) {
        this.warehouse = warehouse;
        this.name = name;
        this.base = base;
        this.changes = changes;
        this.files = warehouse.newFiles(redefined);
        this.next = redefined;
        try {
            if (!changes.isEmpty()) {
                writing(this::addSnapshot);
            }
        } catch (RuntimeException e) {
            files.close();
            throw e;
        }
    }

    /** Conflicts have been ruled out already, so the library is asked to look for none. */
    private void addSnapshot() {
        Table table = new BaseTable(new Staging(), name.toString(), _ -> {});
        if (changes.isMerge()) {
            addMerge(table);
            return;
        }
        if (changes.cuts().isEmpty() && changes.deleteFiles().isEmpty()) {
            AppendFiles append = table.newAppend();
            changes.added().forEach(file -> append.appendFile(file.dataFile()));
            commit(append);
            return;
        }
        RowDelta delta = table.newRowDelta();
        changes.added().forEach(file -> delta.addRows(file.dataFile()));
        changes.deleteFiles().forEach(delta::addDeletes);
        for (Cut cut : changes.cuts().values()) {
            cut.before().deleteFiles().stream()
                    .filter(ContentFileUtil::isFileScoped)
                    .forEach(delta::removeDeletes);
            if (cut.after() == null) {
                delta.removeRows(cut.before().dataFile());
            }
        }
        if (next.currentSnapshot() != null) {
            delta.validateFromSnapshot(next.currentSnapshot().snapshotId());
        }
        commit(delta);
    }

    /**
     * The new files take the sequence number of the newest that they replace, and go into one manifest with all others.
     * Readers sort a manifest by that number, so the rows keep their place in the table.
     */
    private void addMerge(Table table) {
        TableMetadata before = next;
        // The library reads this property only when an update starts.
        next = TableMetadata.buildFrom(before)
                .setProperties(Map.of(TableProperties.MANIFEST_MIN_MERGE_COUNT, "2"))
                .build();
        RewriteFiles rewrite = table.newRewrite();
        next = before;
        long newest = 0;
        for (Cut cut : changes.cuts().values()) {
            rewrite.deleteFile(cut.before().dataFile());
            cut.before().deleteFiles().stream()
                    .filter(ContentFileUtil::isFileScoped)
                    .forEach(rewrite::deleteFile);
            newest = Math.max(newest, cut.before().dataFile().dataSequenceNumber());
        }
        changes.added().forEach(file -> rewrite.addFile(file.dataFile()));
        commit(rewrite.dataSequenceNumber(newest)
                .validateFromSnapshot(before.currentSnapshot().snapshotId())
                .set(SAME_ROWS_AS, String.valueOf(lastChangeOfRows(before))));
    }

    /** The id of the newest snapshot that was no merge, or 0 if there has been none. */
    static long lastChangeOfRows(TableMetadata table) {
        Snapshot current = table.currentSnapshot();
        if (current == null) {
            return 0;
        }
        return current.summary() == null
                ? current.snapshotId()
                : PropertyUtil.propertyAsLong(current.summary(), SAME_ROWS_AS, current.snapshotId());
    }

    private static void commit(SnapshotUpdate<?> update) {
        // Not on the library's own pool, whose threads would outlive the database.
        ExecutorService here = MoreExecutors.newDirectExecutorService();
        update.scanManifestsWith(here);
        update.writeManifestsWith(here, 1);
        update.commit();
    }

    /** The library wraps what goes wrong in exceptions of its own. */
    private void writing(Runnable step) {
        try {
            step.run();
        } catch (RuntimeException e) {
            for (Throwable cause = e; cause != null; cause = cause.getCause()) {
                if (cause instanceof SheafException known) {
                    throw known;
                } else if (cause instanceof IOException failure) {
                    throw NewFiles.failure("the table \"" + name + "\"", failure);
                }
            }
            throw new SheafException(ErrorKind.FILE, "Cannot write the table \"" + name + "\": " + e.getMessage(), e);
        }
    }

    /** The metadata that the catalog must still have, or null for a new table. */
    public @Nullable TableMetadata base() {
        return base;
    }

    /** Its {@code changes()} lead to it from the {@link #base}. */
    public TableMetadata next() {
        return next;
    }

    /** Writes a metadata file, for a catalog that does not write its own. Gives the same metadata with its location. */
    public TableMetadata write(TableMetadata metadata) {
        String location = files.metadataLocation("%05d-%s.metadata.json".formatted(nextNumber(), UUID.randomUUID()));
        writing(() -> TableMetadataParser.write(metadata, files.newOutputFile(location)));
        return TableMetadata.buildFrom(metadata)
                .discardChanges()
                .withMetadataLocation(location)
                .build();
    }

    /** Whoever reads the table's folder without the catalog takes the metadata file with the highest number. */
    private long nextNumber() {
        Matcher last = METADATA_NUMBER.matcher(base == null ? "" : base.metadataFileLocation());
        return last.find() ? Long.parseLong(last.group(1)) + 1 : next.lastSequenceNumber();
    }

    /** Puts the data on the disk, and then the metadata. */
    public void force() {
        try {
            warehouse.drafts().storage().force(changes.locations());
            warehouse.drafts().storage().force(files.created());
        } catch (IOException e) {
            throw NewFiles.failure("the table \"" + name + "\"", e);
        }
    }

    /** Call it once the catalog has, or may have, the new metadata. */
    public void keep() {
        List<String> all = new ArrayList<>(changes.locations());
        all.addAll(files.created());
        warehouse.drafts().keep(all);
    }

    @Override
    public void close() {
        files.close();
    }

    /** Takes the library's commit without telling any catalog. */
    private final class Staging implements TableOperations {
        @Override
        public TableMetadata current() {
            return next;
        }

        @Override
        public TableMetadata refresh() {
            return next;
        }

        @Override
        public void commit(TableMetadata before, TableMetadata after) {
            next = after;
        }

        @Override
        public FileIO io() {
            return files;
        }

        @Override
        public String metadataFileLocation(String fileName) {
            return files.metadataLocation(fileName);
        }

        @Override
        public LocationProvider locationProvider() {
            return LocationProviders.locationsFor(files.tableFolder(), Map.of());
        }
    }
}
