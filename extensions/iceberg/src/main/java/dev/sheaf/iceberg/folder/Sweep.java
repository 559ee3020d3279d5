package dev.sheaf.iceberg.folder;

import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.storage.FileErrors;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/**
 * Removes the files that the database has written and that nothing leads to: those of expired snapshots and dropped
 * tables, old metadata, and what a crashed writer has left. For one thread at a time. To abandon one does no harm.
 *
 * <p>It waits twice for all that were running in any process, by {@link Pins}:
 *
 * <ol>
 *   <li>It lists the files, and waits. Each of them has then been committed or never will be, so one that the catalog does
 *       not lead to now never gains a reader.
 *   <li>It finds those, and waits. They then have no reader left, and it deletes them.
 * </ol>
 */
final class Sweep {
    private final DatabaseFolder folder;
    private List<Path> files;
    private boolean areUnlisted;
    private long epoch;

    Sweep(DatabaseFolder folder) {
        this.folder = folder;
        this.files = folder.locations().ownFiles(folder.warehouse().mark());
        this.epoch = folder.startEpoch();
    }

    /** Goes on as far as it can without waiting, and tells whether it is done. */
    boolean advance() {
        while (!files.isEmpty()) {
            if (folder.pins().areAnyBefore(epoch)) {
                return false;
            }
            if (areUnlisted) {
                files.forEach(this::delete);
                files = List.of();
            } else {
                files = folder.pinned(() ->
                        new LiveFiles(folder.warehouse().reader(), folder.file().reader()).othersAmong(files));
                areUnlisted = true;
                epoch = folder.startEpoch();
            }
        }
        return true;
    }

    private void delete(Path file) {
        Checkpoint.pass();
        try {
            folder.warehouse().drafts().storage().delete(file.toString());
        } catch (IOException e) {
            throw FileErrors.of("Cannot remove " + file, e);
        }
    }
}
