package dev.sheaf.database.catalog;

import dev.sheaf.catalog.CatalogEntry;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.logical.catalog.QualifiedName;
import dev.sheaf.logical.statement.Statement;
import dev.sheaf.streams.LiveStream;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A stream that ends with its database. {@code location} is its folder, if it has one. */
public record StreamEntry(
        QualifiedName name, LiveStream stream, @Nullable String location) implements CatalogEntry {
    @Override
    public Statement.Kind kind() {
        return Statement.Kind.STREAM;
    }

    @Override
    public void requireRemovable() {
        requireNoSummaries(this, stream.summaryNames());
    }

    /** For any stream that is to be dropped or replaced. */
    public static void requireNoSummaries(CatalogEntry stream, List<String> summaries) {
        if (!summaries.isEmpty()) {
            throw new SheafException(
                    ErrorKind.INVALID,
                    stream.describe() + " has summaries, which must be dropped first: " + String.join(", ", summaries));
        }
    }

    @Override
    public void release() {
        stream.close();
    }
}
