package dev.sheaf.database.catalog;

import dev.sheaf.catalog.CatalogEntry;
import dev.sheaf.catalog.SessionCatalog;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.logical.catalog.QualifiedName;
import dev.sheaf.logical.catalog.SqlMacro;
import dev.sheaf.logical.catalog.UserDefinitions;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The macros, types and variables that one statement or one batch sees. */
record StatementDefinitions(SessionCatalog.View view, Map<String, Scalar> variables) implements UserDefinitions {
    @Override
    public Optional<SqlMacro> macro(QualifiedName name) {
        return view.get(name) instanceof CatalogEntry.Macro entry ? Optional.of(entry.macro()) : Optional.empty();
    }

    @Override
    public Optional<DataType> type(QualifiedName name) {
        return view.get(name) instanceof CatalogEntry.Type entry ? Optional.of(entry.type()) : Optional.empty();
    }

    @Override
    public List<String> names(String schema, QualifiedName.Space space) {
        return view.of(schema).entriesIn(schema).stream()
                .map(CatalogEntry::name)
                .filter(name -> name.space() == space)
                .map(QualifiedName::name)
                .toList();
    }

    @Override
    public Optional<Scalar> variable(String name) {
        return Optional.ofNullable(variables.get(name));
    }
}
