package dev.sheaf.database.catalog;

import dev.sheaf.catalog.CatalogEntry;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.logical.catalog.QualifiedName;
import dev.sheaf.logical.statement.Statement;
import dev.sheaf.storage.AllowedPaths;
import dev.sheaf.streams.LiveStream;
import org.jspecify.annotations.Nullable;

/** A stream in the catalog. {@code location} is its folder, if it has one. */
public record StreamEntry(
        QualifiedName name, LiveStream stream, @Nullable String location) implements CatalogEntry {
    @Override
    public Statement.Kind kind() {
        return Statement.Kind.STREAM;
    }

    /** The stream reads and writes with its database's rights, so each session's own are checked before it uses one. */
    public LiveStream streamWithin(AllowedPaths allowed) {
        if (location != null) {
            allowed.requireFolder(location);
        }
        return stream;
    }

    @Override
    public void requireRemovable() {
        if (!stream.summaryNames().isEmpty()) {
            throw new SheafException(
                    ErrorKind.INVALID,
                    describe() + " has summaries, which must be dropped first: "
                            + String.join(", ", stream.summaryNames()));
        }
    }

    @Override
    public void release() {
        stream.close();
    }
}
