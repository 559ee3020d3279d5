package dev.sheaf.database.catalog;

import dev.sheaf.catalog.CatalogEntry;
import dev.sheaf.logical.catalog.QualifiedName;
import dev.sheaf.logical.statement.Statement;
import dev.sheaf.streams.StreamSummary;

/** A summary that ends with its database. */
public record SummaryEntry(QualifiedName name, StreamEntry source, StreamSummary summary) implements CatalogEntry {
    @Override
    public Statement.Kind kind() {
        return Statement.Kind.SUMMARY;
    }

    @Override
    public void release() {
        source.stream().dropSummary(summary);
    }
}
