package dev.sheaf.datasource;

import dev.sheaf.datasource.cache.ColumnCache;
import dev.sheaf.datasource.csv.CsvFormat;
import dev.sheaf.datasource.dataset.OrcFormat;
import dev.sheaf.datasource.format.BatchWriter;
import dev.sheaf.datasource.format.Compression;
import dev.sheaf.datasource.format.FileFormat;
import dev.sheaf.datasource.format.FileSet;
import dev.sheaf.datasource.format.Guess;
import dev.sheaf.datasource.format.OptionalFormat;
import dev.sheaf.datasource.format.ReadOptions;
import dev.sheaf.datasource.ipc.IpcFormat;
import dev.sheaf.datasource.json.JsonFormat;
import dev.sheaf.datasource.listed.ListedTables;
import dev.sheaf.datasource.listed.LogFormat;
import dev.sheaf.datasource.parquet.ParquetFormat;
import dev.sheaf.datasource.partition.PathColumns;
import dev.sheaf.datasource.write.PartitionedWriter;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.logical.catalog.NamedColumns;
import dev.sheaf.logical.catalog.Table;
import dev.sheaf.storage.AllowedPaths;
import dev.sheaf.storage.DurableFolder;
import dev.sheaf.storage.FileOutput;
import dev.sheaf.storage.LocalPaths;
import dev.sheaf.storage.Rights;
import dev.sheaf.storage.RoutingStorage;
import dev.sheaf.storage.Secrets;
import dev.sheaf.storage.StoredFile;
import dev.sheaf.storage.Stores;
import dev.sheaf.storage.TableLog;
import dev.sheaf.storage.Url;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The file formats of one database. To add one, implement {@link FileFormat} and list it here. Thread-safe. */
public final class FileFormats {
    private static final String READ_PREFIX = "read_";
    private static final String SCAN_SUFFIX = "_scan";
    private static final String COPY_DEFAULT = "csv";
    private static final Pattern PLAIN_TEXT = Pattern.compile("(?s)\\.?[^.]*|.*\\.txt");
    private static final Pattern OTHER_COMPRESSION = Pattern.compile("(?s).*\\.(bz2|xz|lzma|lz4|br|zip|7z|tgz)");
    private static final long LIMIT_FOR_FULL_CACHES = 1L << 30;

    private final Stores stores;
    private final Supplier<Rights> rights;
    private final RoutingStorage storage;
    private final ColumnCache columnCache;
    private final ParquetFormat parquet;
    private final ListedTables listedTables;
    private final List<FileFormat> formats;
    private volatile UnaryOperator<String> standIns = UnaryOperator.identity();
    private @Nullable Listings listings;

    public FileFormats(Supplier<AllowedPaths> allowed, MemoryBudget budget) {
        stores = new Stores(budget);
        rights = stores.rights(allowed, () -> Secrets.NONE);
        storage = new RoutingStorage(stores, rights);
        columnCache = new ColumnCache(budget);
        parquet = new ParquetFormat(storage, budget, columnCache);
        listedTables = new ListedTables(stores, rights, parquet, budget);
        formats = List.of(
                parquet,
                new CsvFormat(budget, columnCache),
                new JsonFormat(budget, columnCache),
                new IpcFormat(budget),
                new OrcFormat(budget),
                new OptionalFormat("xlsx", List.of(".xlsx"), budget));
        fitCachesTo(budget.limit());
    }

    private FileFormats(FileFormats shared, Supplier<Rights> rights, List<FileFormat> formats) {
        stores = shared.stores;
        this.rights = rights;
        storage = new RoutingStorage(stores, rights);
        standIns = shared.standIns;
        columnCache = shared.columnCache;
        parquet = shared.parquet;
        listedTables = shared.listedTables;
        this.formats = formats;
    }

    /** The same formats and caches, for one session. A cache is asked only about files that the session could list. */
    public FileFormats confinedTo(Supplier<AllowedPaths> paths, Supplier<Secrets> own) {
        return new FileFormats(this, stores.rights(paths, own), formats);
    }

    /** The same, for a query that may run on guessed types. */
    public FileFormats guessing(Guess guess) {
        return new FileFormats(
                this,
                rights,
                formats.stream().map(format -> format.guessing(guess)).toList());
    }

    /** The same, for one statement on one thread. Its first remote location is listed together with those it expects. */
    public FileFormats expecting(Supplier<List<String>> locations) {
        var own = new FileFormats(this, rights, formats);
        own.listings = new Listings(own.storage, () -> locations.get().stream().filter(this::namesRemoteFiles));
        return own;
    }

    /** Caches shrink with the limit, so that no one of them takes the room of the others. */
    public void fitCachesTo(long memoryLimit) {
        double share = Math.min((double) memoryLimit / LIMIT_FOR_FULL_CACHES, 1);
        formats.forEach(format -> format.resizeCaches(share));
        listedTables.resizeCache(share);
    }

    /** Has this session read what {@code mapping} gives for a location, as the shell has a file read in place of a pipe. */
    public void readInPlaceOf(UnaryOperator<String> mapping) {
        standIns = mapping;
    }

    public ColumnCache columnCache() {
        return columnCache;
    }

    /** For tables whose files a log lists, under the rights that the session has now. */
    public ListedTables listedTables() {
        return listedTables.confinedTo(rights.get());
    }

    /** For the database's own tables. It follows the database's secrets as they change. */
    public ListedTables storedTables() {
        return listedTables;
    }

    public Stores stores() {
        return stores;
    }

    public RoutingStorage storage() {
        return storage;
    }

    /** What the session may read and write now, for whoever keeps files without going through a format. */
    public AllowedPaths allowedPaths() {
        return rights.get().paths();
    }

    public FileFormat named(String name) {
        return find(name)
                .orElseThrow(() -> new SheafException(
                        ErrorKind.UNSUPPORTED,
                        "The format " + name + " is not supported: the formats are "
                                + formats.stream().map(FileFormats::usualName).collect(Collectors.joining(", "))));
    }

    public Optional<FileFormat> byExtension(String path) {
        String lowerCase = path.toLowerCase(Locale.ROOT);
        return formats.stream()
                .filter(format -> format.extensions().stream().anyMatch(lowerCase::endsWith))
                .findFirst();
    }

    /**
     * The files, folders and globs as they are now, as one table.
     *
     * @param format null to go by the files' extensions
     */
    public Table open(List<String> locations, @Nullable String format, ReadOptions options) {
        return locate(locations, format, options).with(NamedColumns.ANY);
    }

    /** The first half of {@link #open}. */
    public LocatedTable locate(List<String> written, @Nullable String format, ReadOptions options) {
        List<String> locations = written.stream().map(standIns).toList();
        Optional<TableLog> log = format != null
                ? logNamed(format)
                : locations.size() == 1 ? logAt(locations.getFirst()) : Optional.empty();
        if (log.isPresent()) {
            if (locations.size() != 1) {
                throw new SheafException(
                        ErrorKind.INVALID, "Reading " + log.get().description() + " takes one location");
            }
            String location = LogFormat.withoutFileScheme(locations.getFirst());
            Table table = LogFormat.of(log.get(), location).open(listedTables(), location, options);
            return new LocatedTable(() -> table, _ -> Optional.empty());
        }
        FileFormat stated = format == null ? null : named(format);
        FileSet files = listings == null || locations.isEmpty()
                ? FileSet.list(storage, locations)
                : new FileSet(storage, locations, listings.list(locations));
        FileFormat chosen = stated != null ? stated : formatOf(files, options);
        if (chosen.equals(parquet) && options.values().containsKey(PathColumns.COLUMNS)) {
            return new LocatedTable(
                    () -> PathColumns.declared(listedTables(), files.shortName(parquet), files, options),
                    _ -> Optional.empty());
        }
        return new LocatedTable(
                () -> stated != null ? PathColumns.open(stated, files, options) : openDetected(chosen, files, options),
                columns -> chosen.equals(parquet)
                        ? PathColumns.partitionsOnly(listedTables(), files.shortName(parquet), files, options, columns)
                        : Optional.empty());
    }

    /** Looking costs requests in a store. If a folder there is named like a file after all, listing it finds the log. */
    private Optional<TableLog> logAt(String location) {
        return namesRemoteFiles(location) ? Optional.empty() : TableLog.of(storage, location);
    }

    private boolean namesRemoteFiles(String location) {
        return Url.isUrl(location)
                && (location.contains("*") || byExtension(location).isPresent());
    }

    private Table openDetected(FileFormat detected, FileSet files, ReadOptions options) {
        try {
            return PathColumns.open(detected, files, options);
        } catch (SheafException e) {
            if (byExtension(files.files().getFirst().path()).isPresent() || !detected.equals(parquet)) {
                throw e;
            }
            throw new SheafException(
                    e.kind(),
                    e.getMessage()
                            + "\nThe name has no known extension. Another format needs its function, such as read_csv",
                    e);
        }
    }

    /** Starts the output of {@code COPY ... TO}: one file, or a folder if the options have {@code partition_by}. */
    public BatchWriter create(
            String location, List<Field> fields, Map<String, String> options, MemoryReservation memory) {
        var rest = new LinkedHashMap<>(options);
        String stated = rest.remove("format");
        if (rest.containsKey(PartitionedWriter.PARTITION_BY)) {
            FileFormat format = stated == null ? byExtension(location).orElse(named(COPY_DEFAULT)) : named(stated);
            return new PartitionedWriter(
                    format, mode -> storage.newFolder(location, mode, memory), fields, rest, memory);
        }
        FileOutput target = storage.newFile(location, memory);
        return outputFormat(target.location(), stated).create(target, fields, rest, memory);
    }

    /** Unasked, a file never gets contents that its name belies. */
    private FileFormat outputFormat(String target, @Nullable String stated) {
        String name = List.of(LocalPaths.names(target)).getLast().toLowerCase(Locale.ROOT);
        if (OTHER_COMPRESSION.matcher(name).matches()) {
            throw new SheafException(
                    ErrorKind.UNSUPPORTED,
                    "Cannot write " + target
                            + ": its name asks for a compression other than gzip (.gz) or zstd (.zst)");
        }
        if (stated != null) {
            return named(stated);
        }
        if (PLAIN_TEXT.matcher(Compression.withoutSuffix(name)).matches()) {
            return named(COPY_DEFAULT);
        }
        return byExtension(name)
                .orElseThrow(() -> new SheafException(
                        ErrorKind.UNSUPPORTED,
                        "Cannot write " + target + ": its extension is not that of a known format. Use another, such as"
                                + " .parquet, .csv or .jsonl, or add the option FORMAT"));
    }

    /** The folder of a stream, which is made if it is missing. */
    public DurableFolder folder(String location) {
        return DurableFolder.open(location, this::allowedPaths);
    }

    public List<String> readFunctionNames() {
        return Stream.concat(
                        formats.stream()
                                .flatMap(format -> format.names().stream())
                                .map(name -> READ_PREFIX + name),
                        TableLog.READABLE.stream().map(log -> log.format() + SCAN_SUFFIX))
                .toList();
    }

    /**
     * {@code read_<format>(location or list of them, option = value, ...)}, which may end in {@code _auto}; or
     * {@code <log>_scan(location, option = value, ...)}.
     */
    public Optional<BiFunction<List<Scalar>, Map<String, Scalar>, LocatedTable>> readFunction(
            String name, Function<String, DataType> typeNames) {
        Optional<String> format = name.startsWith(READ_PREFIX)
                ? find(name.substring(READ_PREFIX.length()).replaceFirst("_auto$", ""))
                        .map(FileFormats::usualName)
                : TableLog.READABLE.stream()
                        .map(TableLog::format)
                        .filter(log -> name.equals(log + SCAN_SUFFIX))
                        .findFirst();
        return format.map(known -> (arguments, options) ->
                locate(locations(name, arguments), known, new ReadOptions(options, List.of(), typeNames)));
    }

    private static Optional<TableLog> logNamed(String name) {
        return TableLog.READABLE.stream()
                .filter(log -> log.format().equalsIgnoreCase(name))
                .findFirst();
    }

    /** The files that a function's one argument stands for: a location, or a list of them. */
    public FileSet list(String function, List<Scalar> arguments) {
        return FileSet.list(
                storage, locations(function, arguments).stream().map(standIns).toList());
    }

    /** As {@link #list}, but there may be none. */
    public List<StoredFile> listIfAny(String function, List<Scalar> arguments) {
        return locations(function, arguments).stream()
                .flatMap(location -> storage.listIfAny(location).stream())
                .toList();
    }

    private static List<String> locations(String function, List<Scalar> arguments) {
        if (arguments.size() == 1) {
            Scalar argument = arguments.getFirst();
            List<Scalar> paths =
                    argument.type().kind() == TypeKind.LIST && !argument.isNull() ? argument.elements() : arguments;
            if (paths.stream().allMatch(path -> path.type().equals(DataType.VARCHAR) && !path.isNull())) {
                return paths.stream().map(Scalar::asText).toList();
            }
        }
        throw new SheafException(
                ErrorKind.INVALID, function + " takes a path or a list of paths, and then options as name = value");
    }

    /** Without a known extension, a query expects Parquet, which Hive and Trino write without one, and COPY CSV. */
    private FileFormat formatOf(FileSet files, ReadOptions options) {
        FileFormat fallback = options.target().isEmpty() ? parquet : named(COPY_DEFAULT);
        String first = files.files().getFirst().path();
        FileFormat format = byExtension(first).orElse(fallback);
        for (StoredFile file : files.files()) {
            if (!byExtension(file.path()).orElse(fallback).equals(format)) {
                throw file.error("its name does not end as that of '" + first
                        + "' does, and a table has one format. Choose the files with a glob, such as *"
                        + format.extensions().getFirst());
            }
        }
        return format;
    }

    private Optional<FileFormat> find(String name) {
        return formats.stream()
                .filter(format -> format.names().contains(name.toLowerCase(Locale.ROOT)))
                .findFirst();
    }

    private static String usualName(FileFormat format) {
        return format.names().getFirst();
    }
}
