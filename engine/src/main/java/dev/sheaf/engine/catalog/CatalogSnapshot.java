package dev.sheaf.engine.catalog;

import dev.sheaf.datasource.parquet.ParquetTables;
import dev.sheaf.datasource.series.GenerateSeries;
import dev.sheaf.logical.catalog.Catalog;
import dev.sheaf.logical.catalog.Relation;
import dev.sheaf.logical.catalog.Table;
import dev.sheaf.logical.catalog.TableFunction;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;

/**
 * The catalog as one statement or one batch sees it. Other threads' changes do not show, and a location is opened only
 * once, so all its readers see the same files. For one thread.
 */
final class CatalogSnapshot implements Catalog {
    private final SortedMap<String, CatalogEntry> entries;
    private final ParquetTables files;
    private final Map<String, Table> opened = new HashMap<>();

    CatalogSnapshot(SortedMap<String, CatalogEntry> entries, ParquetTables files) {
        this.entries = entries;
        this.files = files;
    }

    @Override
    public Optional<Relation> relation(String name) {
        return Optional.ofNullable(entries.get(name)).map(entry -> switch (entry) {
            case CatalogEntry.InMemory memory -> new Relation.Stored(memory.table());
            case CatalogEntry.External external -> new Relation.Stored(open(external.location()));
            case CatalogEntry.DeclaredExternal declared -> declared.casts();
            case CatalogEntry.View view -> view.view();
        });
    }

    @Override
    public List<String> relationNames() {
        return entries.values().stream().map(CatalogEntry::name).toList();
    }

    @Override
    public Optional<TableFunction> tableFunction(String name) {
        return Arrays.stream(GenerateSeries.values())
                .filter(function -> function.functionName().equalsIgnoreCase(name))
                .findFirst()
                .map(TableFunction.class::cast);
    }

    @Override
    public List<String> tableFunctionNames() {
        return Arrays.stream(GenerateSeries.values())
                .map(GenerateSeries::functionName)
                .toList();
    }

    @Override
    public Table open(String location) {
        return opened.computeIfAbsent(location, _ -> files.open(List.of(location)));
    }
}
