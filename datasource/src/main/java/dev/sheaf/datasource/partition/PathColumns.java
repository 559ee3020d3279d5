package dev.sheaf.datasource.partition;

import dev.sheaf.datasource.format.FileFormat;
import dev.sheaf.datasource.format.FileSet;
import dev.sheaf.datasource.format.ReadOptions;
import dev.sheaf.datasource.listed.BareFile;
import dev.sheaf.datasource.listed.FileGroup;
import dev.sheaf.datasource.listed.ListedField;
import dev.sheaf.datasource.listed.ListedTables;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.logical.catalog.NamedColumns;
import dev.sheaf.logical.catalog.Table;
import dev.sheaf.storage.LocalPaths;
import dev.sheaf.storage.StoredFile;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Adds to a table of files the columns that their paths give: {@code filename}, and then the hive partitions. */
public final class PathColumns {
    public static final String COLUMNS = "columns";

    private static final String FILENAME = "filename";
    private static final String HIVE_PARTITIONING = "hive_partitioning";
    private static final String HIVE_TYPES = "hive_types";
    private static final String HIVE_TYPES_AUTOCAST = "hive_types_autocast";
    private static final Set<String> HIVE_OPTIONS = Set.of(HIVE_PARTITIONING, HIVE_TYPES, HIVE_TYPES_AUTOCAST);

    private final List<StoredFile> files;
    private final ReadOptions options;
    private final List<String> paths;
    private final List<SortedMap<String, String>> folders;

    private PathColumns(FileSet set, ReadOptions options) {
        this.options = options;
        files = set.files();
        // The folders above the working directory are no part of what a relative location says.
        boolean relative = set.locations().stream().noneMatch(LocalPaths::isAbsolute);
        paths = files.stream()
                .map(StoredFile::path)
                .map(path -> relative ? LocalPaths.relative(path) : path)
                .toList();
        folders = paths.stream().map(HiveFolders::of).toList();
    }

    /** Opens the files with the options that are the format's own, and applies the others. */
    public static Table open(FileFormat format, FileSet files, ReadOptions options) {
        var reader = new PathColumns(files, options);
        List<PathColumn> loaded = reader.partitionsOfTarget();
        if (loaded.isEmpty()) {
            return reader.open(format, files);
        }
        try {
            return reader.load(format, files, loaded).orElseGet(() -> reader.open(format, files));
        } catch (SheafException withoutKeys) {
            // Text shows that it also holds the partition columns only by failing to fit the others.
            try {
                return reader.open(format, files);
            } catch (SheafException _) {
                throw withoutKeys;
            }
        }
    }

    /**
     * A table of Parquet files with nothing but its partition columns, if {@code columns} are among those. It takes no
     * footer to make, and a scan reads only those of the files that it counts. Any stored column takes them all, since
     * every file has a say in whether it exists and in its type.
     */
    public static Optional<Table> partitionsOnly(
            ListedTables tables, String name, FileSet set, ReadOptions options, NamedColumns columns) {
        Set<String> keys = HiveFolders.of(set.files().getFirst().path()).keySet();
        if (keys.isEmpty()
                || !columns.areAmong(keys)
                || !HIVE_OPTIONS.containsAll(options.values().keySet())) {
            return Optional.empty();
        }
        List<PathColumn> partitions = new PathColumns(set, options).partitions();
        if (partitions.isEmpty()
                || !columns.areAmong(
                        partitions.stream().map(column -> column.field().name()).toList())) {
            return Optional.empty();
        }
        return Optional.of(listed(tables, name, set, List.of(), partitions));
    }

    /**
     * A table of Parquet files whose stored columns the option {@link #COLUMNS} declares. No file has a say in them, so a
     * scan reads only the footers of the files that their paths leave.
     */
    public static Table declared(ListedTables tables, String name, FileSet set, ReadOptions options) {
        for (String other : options.values().keySet()) {
            if (!other.equals(COLUMNS) && !HIVE_OPTIONS.contains(other)) {
                throw ReadOptions.invalid(COLUMNS, "cannot be combined with " + other + " for Parquet");
            }
        }
        List<PathColumn> partitions = new PathColumns(set, options).partitions();
        Set<String> keys = names(partitions.stream().map(PathColumn::field).toList());
        List<Field> stored = options.columns(COLUMNS).stream()
                .filter(field -> !keys.contains(field.name().toLowerCase(Locale.ROOT)))
                .toList();
        return listed(tables, name, set, stored, partitions);
    }

    private static Table listed(
            ListedTables tables, String name, FileSet set, List<Field> stored, List<PathColumn> partitions) {
        List<BareFile> files = IntStream.range(0, set.files().size())
                .mapToObj(file -> new BareFile(
                        set.files().get(file),
                        partitions.stream()
                                .collect(Collectors.toMap(
                                        column -> column.field().name(),
                                        column -> column.values().get(file)))))
                .toList();
        List<ListedField> fields = Stream.concat(
                        stored.stream(), partitions.stream().map(PathColumn::field))
                .map(PathColumns::foundByName)
                .toList();
        return tables.table(name, files, fields, List.of(FileGroup.of(files)));
    }

    private static ListedField foundByName(Field field) {
        return ListedField.of(
                field.name(),
                field.type(),
                ListedField.NO_ID,
                List.of(field.name()),
                field.type().children().stream().map(PathColumns::foundByName).toList());
    }

    private Table open(FileFormat format, FileSet set) {
        List<PathColumn> partitions = partitions();
        Table stored = format.open(set, ownOptions());
        requireNoHiddenValues(stored);
        var columns = new ArrayList<PathColumn>();
        filenameColumn().ifPresent(name -> columns.add(filenames(name, stored, partitions)));
        columns.addAll(partitions);
        return columns.isEmpty() ? stored : PartitionedTable.of(stored, files, columns);
    }

    private ReadOptions ownOptions() {
        return options.without(ReadOptions.OF_PATHS.toArray(String[]::new));
    }

    /** For {@code COPY ... FROM} without options on paths: the columns to fill that are also keys of every file. */
    private List<PathColumn> partitionsOfTarget() {
        if (ReadOptions.OF_PATHS.stream().anyMatch(options.values()::containsKey) || firstWithOtherKeys() >= 0) {
            return List.of();
        }
        var values = new PartitionValues(files, folders);
        return options.target().stream()
                .filter(field -> folders.getFirst().containsKey(field.name()))
                .map(field -> values.parse(new Field(field.name(), DataType.VARCHAR)))
                .toList();
    }

    /** The table that a partitioned {@code COPY ... TO} wrote, if the files hold just the other columns of the target. */
    private Optional<Table> load(FileFormat format, FileSet set, List<PathColumn> partitions) {
        List<Field> others = options.target().stream()
                .filter(field -> !folders.getFirst().containsKey(field.name()))
                .toList();
        if (others.isEmpty()) {
            return Optional.empty();
        }
        Table stored = format.open(set, new ReadOptions(ownOptions().values(), others, options.typeNames()));
        return names(stored.fields()).equals(names(others))
                ? Optional.of(PartitionedTable.of(stored, files, partitions))
                : Optional.empty();
    }

    private static Set<String> names(List<Field> fields) {
        return fields.stream()
                .map(field -> field.name().toLowerCase(Locale.ROOT))
                .collect(Collectors.toSet());
    }

    /** Uneven keys give no columns, so a column that some files have only in their paths would read as NULL there. */
    private void requireNoHiddenValues(Table stored) {
        int other = firstWithOtherKeys();
        if (other >= 0 && options.flag(HIVE_PARTITIONING).isEmpty()) {
            for (Field field : stored.fields()) {
                if (folders.stream().anyMatch(values -> values.containsKey(field.name()))) {
                    throw otherKeys(
                            other,
                            ", and " + field.name()
                                    + " is also a stored column. To read only what is stored, add hive_partitioning = false");
                }
            }
        }
    }

    /** The position of a file whose keys are not those of the first, or -1. */
    private int firstWithOtherKeys() {
        Set<String> keys = folders.getFirst().keySet();
        return IntStream.range(1, folders.size())
                .filter(file -> !folders.get(file).keySet().equals(keys))
                .findFirst()
                .orElse(-1);
    }

    /** The option is a flag, or the name for the column. */
    private Optional<String> filenameColumn() {
        return options.text(FILENAME)
                .flatMap(text -> text.matches("(?i)true|false|on|off|[01]")
                        ? options.flag(FILENAME).filter(wanted -> wanted).map(_ -> FILENAME)
                        : Optional.of(text));
    }

    private PathColumn filenames(String name, Table stored, List<PathColumn> partitions) {
        if (Stream.concat(stored.fields().stream(), partitions.stream().map(PathColumn::field))
                .anyMatch(field -> field.name().equalsIgnoreCase(name))) {
            throw ReadOptions.invalid(
                    FILENAME, "would add a second column " + name + ": name it, as in filename = 'source_file'");
        }
        return new PathColumn(
                new Field(name, DataType.VARCHAR),
                paths.stream().map(Scalar::ofText).toList());
    }

    /** Unasked, paths give partitions only if all have the same keys, and not for {@code COPY}. */
    private List<PathColumn> partitions() {
        Map<String, DataType> types = statedTypes();
        Optional<Boolean> stated = options.flag(HIVE_PARTITIONING);
        boolean isAsked = stated.orElse(!types.isEmpty());
        if (!isAsked && !types.isEmpty()) {
            throw ReadOptions.invalid(HIVE_TYPES, "needs hive_partitioning");
        }
        if (!isAsked && (stated.isPresent() || !options.target().isEmpty())) {
            return List.of();
        }
        int other = firstWithOtherKeys();
        if (other >= 0) {
            if (isAsked) {
                throw otherKeys(other, "");
            }
            return List.of();
        }
        Set<String> keys = folders.getFirst().keySet();
        types.keySet().stream().filter(key -> !keys.contains(key)).findFirst().ifPresent(key -> {
            throw ReadOptions.invalid(HIVE_TYPES, "names " + key + ", but the partition keys are " + keys);
        });
        var values = new PartitionValues(files, folders);
        boolean detects = options.flag(HIVE_TYPES_AUTOCAST).orElse(true);
        keys.forEach(key -> types.computeIfAbsent(key, _ -> detects ? values.detect(key) : DataType.VARCHAR));
        return keys.stream()
                .map(key -> values.parse(new Field(key, Objects.requireNonNull(types.get(key)))))
                .toList();
    }

    private SheafException otherKeys(int file, String more) {
        String reason = "its partition keys are " + folders.get(file).keySet() + ", but '"
                + files.getFirst().path() + "' has " + folders.getFirst().keySet() + more;
        return files.get(file).error(ErrorKind.INVALID, reason, null);
    }

    private Map<String, DataType> statedTypes() {
        var types = new TreeMap<String, DataType>(String.CASE_INSENSITIVE_ORDER);
        options.columns(HIVE_TYPES).forEach(field -> types.put(field.name(), field.type()));
        return types;
    }
}
