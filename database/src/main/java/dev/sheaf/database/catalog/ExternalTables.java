package dev.sheaf.database.catalog;

import dev.sheaf.catalog.CatalogEntry;
import dev.sheaf.datasource.FileFormats;
import dev.sheaf.datasource.format.FileFormat;
import dev.sheaf.datasource.format.ReadOptions;
import dev.sheaf.datasource.partition.PathColumns;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.logical.catalog.ExternalFiles;
import dev.sheaf.logical.catalog.QualifiedName;
import dev.sheaf.logical.catalog.Relation;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.statement.Statement;
import dev.sheaf.sql.Binder;
import dev.sheaf.sql.SqlScript;
import dev.sheaf.storage.LocalPaths;
import dev.sheaf.storage.Url;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Turns CREATE EXTERNAL TABLE into a view of casts over {@code read_<format>}, and INSERT into a COPY that adds a file.
 *
 * <p>Declared columns are found by name. Only those of a CSV file that has other names, or none, go by position.
 */
public record ExternalTables(FileFormats formats) {
    private static final Set<String> ONLY_FOR_READING =
            Set.of("comment", "null_padding", "ignore_errors", "skip_blank_rows", "strict_mode");
    private static final Set<String> FOR_WRITING_BINARY_FILES = Set.of("compression", "row_group_size");

    /** Opens the files once, so that a bad location, option or column fails the CREATE and not some later query. */
    public CatalogEntry define(QualifiedName name, ExternalFiles written, Binder binder) {
        if (written.equals(ExternalFiles.at(written.location(), written.format()))) {
            formats.open(List.of(written.location()), written.format(), ReadOptions.NONE);
            return new CatalogEntry.External(name, written.location(), written.format());
        }
        ExternalFiles files = settled(written);
        boolean isNew = !files.fields().isEmpty() && files.format() != null && isNewFolder(files.location());
        List<Field> found = isNew || files.fields().isEmpty() ? stored(files) : found(files, binder);
        boolean takesFiles = takesFiles(files, found);
        Map<String, String> options = readOptions(files, found, isNew);
        if (takesFiles && isPlainPartitionedParquet(files)) {
            // Its files hold just what is declared, so a query need not open those of other partitions to find out.
            putTypes(options, PathColumns.COLUMNS, stored(files));
        }
        var view = new Relation.View(
                query(files, options), files.fields().stream().map(Field::name).toList(), List.of());
        if (!isNew) {
            bind(view.sql(), binder);
        }
        return new CatalogEntry.DeclaredExternal(name, view, takesFiles ? forWriting(files) : null);
    }

    /** With an absolute location, and the usual name of its format if that can be told. */
    private ExternalFiles settled(ExternalFiles files) {
        String location = files.location();
        Optional<FileFormat> format =
                Optional.ofNullable(files.format()).map(formats::named).or(() -> formats.byExtension(location));
        if (format.isEmpty()
                && !(files.options().isEmpty() && files.partitions().isEmpty())) {
            throw new SheafException(
                    ErrorKind.INVALID,
                    "With OPTIONS or PARTITIONED BY, '" + location + "' needs STORED AS and its format");
        }
        return new ExternalFiles(
                location.isEmpty() ? location : LocalPaths.absolute(location),
                format.map(each -> each.names().getFirst()).orElse(null),
                files.fields(),
                files.partitions(),
                files.options());
    }

    /** A location that ends in a slash is made if it is missing. */
    private boolean isNewFolder(String location) {
        if (location.endsWith("/") && !Url.isUrl(location) && !location.matches(".*[*?\\[].*")) {
            formats.folder(location);
        }
        return formats.storage().isEmptyFolder(location);
    }

    /** The declared columns that the files themselves hold. */
    private static List<Field> stored(ExternalFiles files) {
        return without(files.fields(), files.partitions());
    }

    private static List<Field> without(List<Field> fields, List<Field> excluded) {
        return fields.stream().filter(field -> positionIn(excluded, field) < 0).toList();
    }

    private static int positionIn(List<Field> fields, Field named) {
        return IntStream.range(0, fields.size())
                .filter(i -> fields.get(i).name().equalsIgnoreCase(named.name()))
                .findFirst()
                .orElse(-1);
    }

    /** The columns that the files have of their own accord, other than the partitions. */
    private static List<Field> found(ExternalFiles files, Binder binder) {
        Map<String, String> options = statedOptions(files);
        if (isCsv(files)) {
            options.put("all_varchar", "true");
        }
        return without(bind("FROM " + source(files, options), binder), files.partitions());
    }

    private static List<Field> bind(String query, Binder binder) {
        return ((Statement.Query) binder.bind(SqlScript.parse(query).getFirst()))
                .plan()
                .roots()
                .getFirst()
                .fields();
    }

    /** As SQL, by their names. */
    private static Map<String, String> statedOptions(ExternalFiles files) {
        var options = new TreeMap<String, String>();
        files.options().forEach((name, value) -> options.put(name, SqlText.string(value)));
        if (!isText(files)) {
            options.keySet().removeAll(FOR_WRITING_BINARY_FILES);
        }
        if (!files.partitions().isEmpty()) {
            options.put("hive_partitioning", "true");
            putTypes(
                    options,
                    "hive_types",
                    files.partitions().stream()
                            .filter(field -> !field.type().equals(DataType.NULL))
                            .toList());
        }
        return options;
    }

    private static Map<String, String> readOptions(ExternalFiles files, List<Field> found, boolean isNew) {
        Map<String, String> options = statedOptions(files);
        List<Field> stored = stored(files);
        if (isNew && isCsv(files)) {
            options.putIfAbsent("header", "true");
            options.putIfAbsent("delimiter", "','");
        }
        if (isNew ? isText(files) : isCsv(files) && goesByPosition(stored, found)) {
            putTypes(options, "columns", stored);
        } else if (isCsv(files)) {
            // Text such as 1.50 would not survive being read as a number.
            putTypes(
                    options,
                    "types",
                    stored.stream()
                            .filter(field ->
                                    field.type().portable().equals(DataType.VARCHAR) && positionIn(found, field) >= 0)
                            .toList());
        }
        return options;
    }

    /** A name that the header has in another place shows that names are meant, and that some other one is misspelled. */
    private static boolean goesByPosition(List<Field> declared, List<Field> found) {
        return !without(declared, found).isEmpty()
                && declared.size() == found.size()
                && declared.stream()
                        .allMatch(field -> positionIn(found, field) < 0
                                || positionIn(found, field) == positionIn(declared, field));
    }

    private static void putTypes(Map<String, String> options, String name, List<Field> fields) {
        if (!fields.isEmpty()) {
            options.put(
                    name,
                    fields.stream()
                            .map(field -> SqlText.string(field.name()) + ": "
                                    + SqlText.string(field.type().portable().toString()))
                            .collect(Collectors.joining(", ", "{", "}")));
        }
    }

    private static String query(ExternalFiles files, Map<String, String> options) {
        return (files.fields().isEmpty() ? "SELECT *" : casts(files.fields(), field -> SqlText.name(field.name())))
                + " FROM " + source(files, options);
    }

    private static String casts(List<Field> fields, Function<Field, String> value) {
        return fields.stream()
                .map(field -> "CAST(" + value.apply(field) + " AS " + field.type() + ")")
                .collect(Collectors.joining(", ", "SELECT ", ""));
    }

    private static String source(ExternalFiles files, Map<String, String> options) {
        String location = SqlText.string(files.location());
        return files.format() == null
                ? location
                : options.entrySet().stream()
                        .map(option -> ", " + SqlText.name(option.getKey()) + " = " + option.getValue())
                        .collect(Collectors.joining("", "pg_catalog.read_" + files.format() + "(" + location, ")"));
    }

    private static boolean isCsv(ExternalFiles files) {
        return "csv".equals(files.format());
    }

    private static boolean isPlainPartitionedParquet(ExternalFiles files) {
        return "parquet".equals(files.format())
                && !files.partitions().isEmpty()
                && FOR_WRITING_BINARY_FILES.containsAll(files.options().keySet());
    }

    private static boolean isText(ExternalFiles files) {
        return isCsv(files) || "json".equals(files.format());
    }

    /** A new file must have the columns of those that are there, or the folder would no longer be one table. */
    private boolean takesFiles(ExternalFiles files, List<Field> found) {
        Function<Field, Field> asStored = field -> new Field(
                field.name().toLowerCase(Locale.ROOT),
                isText(files) ? DataType.NULL : field.type().portable());
        return files.format() != null
                && !files.fields().isEmpty()
                && formats.storage().isFolder(files.location())
                && stored(files).stream()
                        .map(asStored)
                        .toList()
                        .equals(found.stream().map(asStored).toList());
    }

    private static ExternalFiles forWriting(ExternalFiles files) {
        var options = new TreeMap<>(files.options());
        options.keySet().removeAll(ONLY_FOR_READING);
        return new ExternalFiles(files.location(), files.format(), files.fields(), files.partitions(), options);
    }

    /** What a query reads. */
    Relation.View rows(CatalogEntry.DeclaredExternal table) {
        ExternalFiles folder = table.folder();
        return folder != null && formats.storage().isEmptyFolder(folder.location())
                ? new Relation.View(
                        casts(folder.fields(), _ -> "NULL") + " WHERE false",
                        table.casts().columnNames(),
                        List.of())
                : table.casts();
    }

    /** The COPY that adds {@code rows} to the folder, under a name that no file has. */
    public Statement.CopyTo append(ExternalFiles folder, Plan values) {
        var root = new Plan.Root(
                values.roots().getFirst().node(),
                folder.fields().stream().map(Field::name).toList());
        var rows = new Plan(values.subtrees(), List.of(root));
        FileFormat format = formats.named(Objects.requireNonNull(folder.format()));
        var options = new TreeMap<>(folder.options());
        options.put("format", folder.format());
        if (folder.partitions().isEmpty()) {
            String suffix = !isText(folder)
                    ? ""
                    : switch (options.getOrDefault("compression", "").toLowerCase(Locale.ROOT)) {
                        case "gzip" -> ".gz";
                        case "zstd" -> ".zst";
                        default -> "";
                    };
            String file = "data_" + UUID.randomUUID() + format.extensions().getFirst() + suffix;
            return new Statement.CopyTo(rows, folder.location().replaceFirst("/?$", "/") + file, options);
        }
        options.put(
                "partition_by", folder.partitions().stream().map(Field::name).collect(Collectors.joining(",")));
        options.put("append", "true");
        return new Statement.CopyTo(rows, folder.location(), options);
    }
}
