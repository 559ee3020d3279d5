package dev.sheaf.catalog;

import dev.sheaf.logical.catalog.QualifiedName;
import dev.sheaf.logical.catalog.SequenceDefinition;
import dev.sheaf.logical.statement.Statement;

/** A sequence. Its name is in {@link QualifiedName.Space#SEQUENCE}. */
public record SequenceEntry(QualifiedName name, SequenceDefinition definition, SequenceCounter counter)
        implements CatalogEntry {
    @Override
    public Statement.Kind kind() {
        return Statement.Kind.SEQUENCE;
    }
}
