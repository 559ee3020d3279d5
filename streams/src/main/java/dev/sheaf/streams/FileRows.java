package dev.sheaf.streams;

import dev.sheaf.logical.catalog.Table;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Rows in files, which others may add and remove. Each file is a segment. */
sealed interface FileRows extends RawRows permits FolderRows, TableRows {
    /** A file that is not yet part of the stream. */
    interface NewFile {
        String name();

        Table rows();

        /** The span of its times, if that and the soundness of its rows are certain without reading them. */
        Optional<TimeSpan> knownSpan();

        void addAs(Segment segment);
    }

    /** {@code added} has the oldest first. */
    record Changes(Set<Segment> gone, List<NewFile> added) {}

    /** Forgets the files that are gone. One that has changed is both gone and added. */
    Changes refresh();
}
