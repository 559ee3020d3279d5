package dev.sheaf.database.catalog;

import dev.sheaf.catalog.CatalogEntry;
import dev.sheaf.catalog.SequenceEntry;
import dev.sheaf.catalog.SessionCatalog;
import dev.sheaf.catalog.TableEntry;
import dev.sheaf.database.settings.SessionSettings;
import dev.sheaf.datasource.FileFormats;
import dev.sheaf.datasource.LocatedTable;
import dev.sheaf.datasource.format.ReadOptions;
import dev.sheaf.datasource.series.GenerateSeries;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.function.registry.FunctionRegistry;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.logical.catalog.Catalog;
import dev.sheaf.logical.catalog.ColumnConstraint;
import dev.sheaf.logical.catalog.ExternalFiles;
import dev.sheaf.logical.catalog.NamedColumns;
import dev.sheaf.logical.catalog.QualifiedName;
import dev.sheaf.logical.catalog.Relation;
import dev.sheaf.logical.catalog.Sequence;
import dev.sheaf.logical.catalog.Table;
import dev.sheaf.logical.catalog.TableDefinition;
import dev.sheaf.logical.catalog.TableFunction;
import dev.sheaf.logical.catalog.UserDefinitions;
import dev.sheaf.promql.PromqlMacro;
import dev.sheaf.sql.SqlExpression;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The names that one statement or one batch can resolve. Other threads' changes do not show, and a location is opened
 * only once, so all its readers see the same files. Every file is found with the rights of the statement's own session,
 * also through a view that another made. For one thread.
 */
public final class StatementCatalog implements Catalog {
    private final SessionCatalog.View view;
    private final FileFormats files;
    private final SessionSettings settings;
    private final FunctionRegistry functions;
    private final SessionSequences sequences;
    private final StreamViews streams;
    private final UserDefinitions definitions;
    private final Map<String, TableFunction> systemFunctions;
    private final BiFunction<Catalog, QualifiedName, List<Field>> describer;
    private final Map<Opening, LocatedTable> opened = new HashMap<>();
    private final Map<Reading, LocatedTable> read = new HashMap<>();

    /** A view may read {@code information_schema.columns}, which describes that view in turn. */
    private boolean isDescribing;

    private Supplier<List<String>> expected = List::of;

    private record Opening(String location, @Nullable String format) {}

    private record Reading(String function, List<Scalar> arguments, Map<String, Scalar> options) {}

    /**
     * @param systemFunctions further table functions, by their names in lower case
     * @param describer gives the fields of a table or a view
     */
    public StatementCatalog(
            SessionCatalog.View view,
            FileFormats files,
            SessionSettings settings,
            FunctionRegistry functions,
            SessionSequences sequences,
            StreamViews streams,
            Map<String, TableFunction> systemFunctions,
            UserDefinitions definitions,
            BiFunction<Catalog, QualifiedName, List<Field>> describer) {
        this.view = view;
        this.files = files.expecting(() -> expected.get());
        this.settings = settings;
        this.functions = functions;
        this.sequences = sequences;
        this.streams = streams;
        this.systemFunctions = new TreeMap<>(systemFunctions);
        this.systemFunctions.put(
                StreamViews.STATUS,
                SystemTable.function(StreamViews.STATUS, () -> streams.status(view.entries(QualifiedName.CATALOG))));
        this.systemFunctions.put(SnapshotsFunction.NAME, new SnapshotsFunction(this));
        this.describer = describer;
        this.definitions = definitions;
    }

    @Override
    public Optional<Relation> relation(QualifiedName name) {
        return relation(name, NamedColumns.ANY);
    }

    @Override
    public Optional<Relation> relation(QualifiedName name, NamedColumns columns) {
        if (isInformation(name.schema())) {
            return Optional.of(name.name().toLowerCase(Locale.ROOT))
                    .filter(InformationSchema.TABLES::contains)
                    .map(table -> new Relation.Stored(new InformationSchema(
                                    describedBy(name), this::fieldsOf, functions.names(), tableFunctionNames())
                            .table(table)));
        }
        return Optional.ofNullable(view.get(name)).map(entry -> switch (entry) {
            case CatalogEntry _ when StreamViews.isStreamOrSummary(entry) -> streams.rows(entry);
            case TableEntry table -> new Relation.Stored(table.rows());
            case CatalogEntry.External external ->
                new Relation.Stored(
                        locate(external.location(), external.format()).with(columns));
            case CatalogEntry.DeclaredExternal declared -> new ExternalTables(files).rows(declared);
            case CatalogEntry.Provided provided -> new Relation.Stored(provided.table());
            case CatalogEntry.View query -> query.view();
            default -> throw new IllegalStateException(entry.describe() + " has no rows");
        });
    }

    /** The database's own {@code information_schema} has every catalog, and an attached one's has just that. */
    private List<CatalogEntry> describedBy(QualifiedName table) {
        return (table.isAttached() ? List.of(table.catalog()) : catalogNames())
                .stream().flatMap(catalog -> view.entries(catalog).stream()).toList();
    }

    @Override
    public void expect(Supplier<List<String>> locations) {
        expected = locations;
    }

    @Override
    public Optional<Relation.View> asSql(QualifiedName name) {
        return switch (view.get(name)) {
            case CatalogEntry.External external ->
                Optional.of(new Relation.View("FROM " + SqlText.string(external.location()), List.of(), List.of()));
            case CatalogEntry.DeclaredExternal declared -> Optional.of(declared.casts());
            case CatalogEntry.View query when query.view() instanceof Relation.View sql -> Optional.of(sql);
            case null, default -> Optional.empty();
        };
    }

    /** A table whose files are gone or forbidden, or a view whose table is, does not hide the columns of the others. */
    private List<Field> fieldsOf(CatalogEntry entry) {
        if (isDescribing) {
            return List.of();
        }
        isDescribing = true;
        try {
            return describer.apply(this, entry.name());
        } catch (SheafException e) {
            return switch (e.kind()) {
                case FILE, NAME, INVALID, UNSUPPORTED, DATA -> List.of();
                default -> throw e;
            };
        } finally {
            isDescribing = false;
        }
    }

    private static boolean isInformation(String schema) {
        return QualifiedName.local(schema).equalsIgnoreCase(QualifiedName.INFORMATION_SCHEMA);
    }

    @Override
    public boolean contains(QualifiedName name) {
        return isInformation(name.schema())
                ? InformationSchema.TABLES.contains(name.name().toLowerCase(Locale.ROOT))
                : view.get(name) != null;
    }

    @Override
    public List<String> relationNames(String schema) {
        return isInformation(schema)
                ? InformationSchema.TABLES
                : view.of(schema).entriesIn(schema).stream()
                        .filter(entry -> entry.name().isRelation())
                        .map(entry -> entry.name().name())
                        .toList();
    }

    @Override
    public List<String> catalogNames() {
        return view.catalogs().keySet().stream()
                .sorted(Comparator.comparing(name -> !name.equals(QualifiedName.CATALOG)))
                .toList();
    }

    @Override
    public List<String> schemaNames(String catalog) {
        Stream<String> builtIn = catalog.equals(QualifiedName.CATALOG)
                ? Stream.of(QualifiedName.TEMP, QualifiedName.INFORMATION_SCHEMA)
                : Stream.empty();
        return Stream.concat(view.ofCatalog(catalog).schemaNames().stream(), builtIn)
                .sorted(String.CASE_INSENSITIVE_ORDER)
                .toList();
    }

    @Override
    public String currentSchema() {
        return view.currentSchema();
    }

    @Override
    public Optional<Table> streamDefinition(QualifiedName name) {
        return Optional.ofNullable(view.get(name)).filter(StreamViews::isStream).map(StreamViews::definition);
    }

    @Override
    public Optional<List<Field>> folderColumns(QualifiedName name) {
        return view.get(name) instanceof CatalogEntry.DeclaredExternal table
                ? Optional.ofNullable(table.folder()).map(ExternalFiles::fields)
                : Optional.empty();
    }

    @Override
    public Set<ColumnConstraint> constraints(QualifiedName relation, String column) {
        CatalogEntry entry = view.get(relation);
        return entry == null ? Set.of() : entry.constraints(column);
    }

    @Override
    public Optional<TableDefinition> definition(QualifiedName name) {
        return view.get(name) instanceof TableEntry table && !StreamViews.isStreamOrSummary(table)
                ? table.readableDefinition()
                : Optional.empty();
    }

    @Override
    public Optional<Relation.View> view(QualifiedName name) {
        return view.get(name) instanceof CatalogEntry.View entry && entry.view() instanceof Relation.View query
                ? Optional.of(query)
                : Optional.empty();
    }

    @Override
    public Optional<Sequence> sequence(QualifiedName name) {
        return view.get(name) instanceof SequenceEntry entry ? Optional.of(sequences.of(entry)) : Optional.empty();
    }

    @Override
    public Map<String, String> settings() {
        return settings.asText();
    }

    @Override
    public Optional<TableFunction> tableFunction(String name) {
        return Arrays.stream(GenerateSeries.values())
                .filter(function -> function.functionName().equalsIgnoreCase(name))
                .findFirst()
                .map(TableFunction.class::cast)
                .or(() -> Optional.ofNullable(systemFunctions.get(name.toLowerCase(Locale.ROOT))))
                .or(() -> FileListings.function(name, files))
                .or(() -> files.readFunction(name, this::type).map(function -> once(name, function)));
    }

    /** A type as an option of a reader names it. */
    private DataType type(String text) {
        return searchPath().stream()
                .flatMap(schema ->
                        definitions.type(new QualifiedName(schema, QualifiedName.Space.TYPE, text.strip())).stream())
                .findFirst()
                .orElseGet(() -> SqlExpression.type(text));
    }

    private TableFunction once(String name, BiFunction<List<Scalar>, Map<String, Scalar>, LocatedTable> function) {
        return new TableFunction() {
            @Override
            public Table apply(List<Scalar> arguments, Map<String, Scalar> options) {
                return apply(arguments, options, NamedColumns.ANY);
            }

            @Override
            public Table apply(List<Scalar> arguments, Map<String, Scalar> options, NamedColumns columns) {
                return read.computeIfAbsent(
                                new Reading(name, arguments, options), _ -> function.apply(arguments, options))
                        .with(columns);
            }
        };
    }

    @Override
    public Optional<Macro> macro(String name) {
        return Arrays.stream(PromqlMacro.values())
                .filter(macro -> macro.functionName().equalsIgnoreCase(name))
                .findFirst()
                .map(Macro.class::cast);
    }

    @Override
    public UserDefinitions definitions() {
        return definitions;
    }

    @Override
    public List<String> tableFunctionNames() {
        return Stream.of(
                        Arrays.stream(GenerateSeries.values()).map(GenerateSeries::functionName),
                        files.readFunctionNames().stream(),
                        FileListings.names(),
                        Arrays.stream(PromqlMacro.values()).map(PromqlMacro::functionName),
                        systemFunctions.keySet().stream())
                .flatMap(names -> names)
                .toList();
    }

    @Override
    public Table open(String location) {
        return open(location, NamedColumns.ANY);
    }

    @Override
    public Table open(String location, NamedColumns columns) {
        return locate(location, null).with(columns);
    }

    @Override
    public Table open(String location, Map<String, String> options, List<Field> target) {
        return files.open(
                List.of(location),
                options.get("format"),
                ReadOptions.ofText(options, target).without("format"));
    }

    private LocatedTable locate(String location, @Nullable String format) {
        return opened.computeIfAbsent(
                new Opening(location, format), _ -> files.locate(List.of(location), format, ReadOptions.NONE));
    }
}
