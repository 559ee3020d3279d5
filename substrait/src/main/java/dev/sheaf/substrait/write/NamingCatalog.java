package dev.sheaf.substrait.write;

import dev.sheaf.datasource.parquet.ParquetTable;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.logical.catalog.Catalog;
import dev.sheaf.logical.catalog.QualifiedName;
import dev.sheaf.logical.catalog.Relation;
import dev.sheaf.logical.catalog.Table;
import dev.sheaf.logical.catalog.TableFunction;
import dev.sheaf.logical.catalog.UserDefinitions;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** A catalog whose tables remember how they were named, which a bound plan otherwise forgets. */
public final class NamingCatalog implements Catalog {
    private final Catalog catalog;
    private final Function<QualifiedName, Optional<List<Field>>> declaredTables;

    /** {@code declaredTables} gives the fields of a name that is a view to the binder, but a table to the user. */
    public NamingCatalog(Catalog catalog, Function<QualifiedName, Optional<List<Field>>> declaredTables) {
        this.catalog = catalog;
        this.declaredTables = declaredTables;
    }

    @Override
    public Optional<Relation> relation(QualifiedName name) {
        if (name.isAttached()) {
            throw new SheafException(
                    ErrorKind.UNSUPPORTED, "\"" + name + "\", of an attached catalog, cannot be written as Substrait");
        }
        return catalog.relation(name).map(relation -> {
            Optional<List<Field>> fields = relation instanceof Relation.Stored(Table table)
                    ? Optional.of(table.fields())
                    : declaredTables.apply(name);
            return fields.isEmpty()
                    ? relation
                    : new Relation.Stored(new NamedSource(name.name(), fields.get(), new NamedSource.InCatalog(name)));
        });
    }

    @Override
    public List<String> relationNames(String schema) {
        return catalog.relationNames(schema);
    }

    @Override
    public boolean contains(QualifiedName name) {
        return catalog.contains(name);
    }

    @Override
    public List<String> schemaNames(String name) {
        return catalog.schemaNames(name);
    }

    @Override
    public List<String> catalogNames() {
        return catalog.catalogNames();
    }

    @Override
    public String currentSchema() {
        return catalog.currentSchema();
    }

    @Override
    public Optional<TableFunction> tableFunction(String name) {
        return catalog.tableFunction(name).map(function -> (arguments, options) -> {
            Table table = function.apply(arguments, options);
            boolean isOnePath = options.isEmpty()
                    && arguments.size() == 1
                    && arguments.getFirst().type().equals(DataType.VARCHAR);
            return table instanceof ParquetTable && isOnePath
                    ? located(table, arguments.getFirst().asText())
                    : new NamedSource(name, table.fields(), new NamedSource.FromFunction(arguments, options));
        });
    }

    @Override
    public Optional<Macro> macro(String name) {
        if (catalog.macro(name).isPresent()) {
            throw new SheafException(
                    ErrorKind.UNSUPPORTED, "The table function " + name + " cannot be written as Substrait");
        }
        return Optional.empty();
    }

    @Override
    public Map<String, String> settings() {
        return catalog.settings();
    }

    @Override
    public UserDefinitions definitions() {
        return catalog.definitions();
    }

    @Override
    public List<String> tableFunctionNames() {
        return catalog.tableFunctionNames();
    }

    @Override
    public Table open(String location) {
        return located(catalog.open(location), location);
    }

    @Override
    public Table open(String location, Map<String, String> options, List<Field> target) {
        return catalog.open(location, options, target);
    }

    private static Table located(Table table, String location) {
        return new NamedSource(
                table.name(), table.fields(), new NamedSource.AtLocation(location, table instanceof ParquetTable));
    }
}
