package dev.sheaf.database.catalog;

import dev.sheaf.datasource.FileFormats;
import dev.sheaf.datasource.format.ReadOptions;
import dev.sheaf.datasource.series.GenerateSeries;
import dev.sheaf.exec.type.Field;
import dev.sheaf.logical.catalog.Catalog;
import dev.sheaf.logical.catalog.ColumnConstraint;
import dev.sheaf.logical.catalog.Relation;
import dev.sheaf.logical.catalog.Table;
import dev.sheaf.logical.catalog.TableFunction;
import dev.sheaf.promql.PromqlMacro;
import dev.sheaf.sql.SqlExpression;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The catalog as one statement or one batch sees it. Other threads' changes do not show, and a location is opened only
 * once, so all its readers see the same files. For one thread.
 */
final class CatalogSnapshot implements Catalog {
    private final SortedMap<String, CatalogEntry> entries;
    private final FileFormats files;
    private final StreamViews streams;
    private final Map<Opening, Table> opened = new HashMap<>();

    CatalogSnapshot(SortedMap<String, CatalogEntry> entries, FileFormats files, StreamViews streams) {
        this.entries = entries;
        this.streams = streams;
        this.files = files;
    }

    @Override
    public Optional<Relation> relation(String name) {
        return Optional.ofNullable(entries.get(name)).map(entry -> switch (entry) {
            case CatalogEntry.InMemory memory -> new Relation.Stored(memory.table());
            case CatalogEntry.External external -> new Relation.Stored(open(external.location(), external.format()));
            case CatalogEntry.DeclaredExternal declared -> declared.casts();
            case CatalogEntry.Provided provided -> new Relation.Stored(provided.table());
            case CatalogEntry.View view -> view.view();
            case CatalogEntry.OfStream stream -> streams.rows(stream);
            case CatalogEntry.OfSummary summary -> streams.rows(summary);
        });
    }

    @Override
    public Optional<Table> streamDefinition(String name) {
        return entries.get(name) instanceof CatalogEntry.OfStream entry
                ? Optional.of(entry.stream().definition())
                : Optional.empty();
    }

    @Override
    public Set<ColumnConstraint> constraints(String relation, String column) {
        CatalogEntry entry = entries.get(relation);
        return entry == null ? Set.of() : entry.constraints(column);
    }

    @Override
    public List<String> relationNames() {
        return entries.values().stream().map(CatalogEntry::name).toList();
    }

    @Override
    public Optional<TableFunction> tableFunction(String name) {
        if (name.equalsIgnoreCase(StreamViews.STATUS)) {
            return Optional.of(streams.status(entries.values()));
        }
        return Arrays.stream(GenerateSeries.values())
                .filter(function -> function.functionName().equalsIgnoreCase(name))
                .findFirst()
                .map(TableFunction.class::cast)
                .or(() -> files.readFunction(name, SqlExpression::type));
    }

    @Override
    public Optional<Macro> macro(String name) {
        return name.equalsIgnoreCase(PromqlMacro.NAME) ? Optional.of(new PromqlMacro()) : Optional.empty();
    }

    @Override
    public List<String> tableFunctionNames() {
        return Stream.of(
                        Arrays.stream(GenerateSeries.values()).map(GenerateSeries::functionName),
                        files.readFunctionNames().stream(),
                        Stream.of(PromqlMacro.NAME, StreamViews.STATUS))
                .flatMap(names -> names)
                .toList();
    }

    @Override
    public Table open(String location) {
        return open(location, null);
    }

    @Override
    public Table open(String location, Map<String, String> options, List<Field> target) {
        return files.open(
                List.of(location),
                options.get("format"),
                ReadOptions.ofText(options, target).without("format"));
    }

    private Table open(String location, @Nullable String format) {
        return opened.computeIfAbsent(
                new Opening(location, format), _ -> files.open(List.of(location), format, ReadOptions.NONE));
    }

    private record Opening(String location, @Nullable String format) {}
}
