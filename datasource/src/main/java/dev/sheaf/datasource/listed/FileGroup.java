package dev.sheaf.datasource.listed;

import dev.sheaf.datasource.prune.Bounds;
import java.util.List;

/** Files that are listed together, as in a manifest. The list is read only if what is known of the group leaves it. */
public interface FileGroup extends ListedRows {
    int fileCount();

    List<? extends ListedFile> files();

    /** Whether {@link #files} would take no read. */
    boolean isAtHand();

    /** Files of which nothing is known together. */
    static FileGroup of(List<? extends ListedFile> files) {
        long rows = files.stream().anyMatch(file -> file.rowCount() == UNCOUNTED)
                ? UNCOUNTED
                : files.stream().mapToLong(ListedFile::rowCount).sum();
        return new FileGroup() {
            @Override
            public int fileCount() {
                return files.size();
            }

            @Override
            public List<? extends ListedFile> files() {
                return files;
            }

            @Override
            public boolean isAtHand() {
                return true;
            }

            @Override
            public long rowCount() {
                return rows;
            }

            @Override
            public Bounds bounds(ListedField field) {
                return Bounds.UNKNOWN;
            }
        };
    }
}
