package dev.sheaf.datasource.partition;

import dev.sheaf.datasource.format.FileFormat;
import dev.sheaf.datasource.format.FileSet;
import dev.sheaf.datasource.format.ReadOptions;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.logical.catalog.Table;
import dev.sheaf.storage.StoredFile;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Adds to a table of files the columns that their paths give: {@code filename}, and then the hive partitions. */
public final class PathColumns {
    private static final String FILENAME = "filename";
    private static final String HIVE_TYPES = "hive_types";

    private final List<StoredFile> files;
    private final ReadOptions options;
    private final List<Path> paths;

    private PathColumns(FileSet set, ReadOptions options) {
        this.options = options;
        files = set.files();
        // The folders above the working directory are no part of what a relative location says.
        boolean relative = set.locations().stream().noneMatch(location -> new File(location).isAbsolute());
        Path here = Path.of("").toAbsolutePath();
        paths = files.stream()
                .map(file -> Path.of(file.path()))
                .map(path -> relative && path.startsWith(here) ? here.relativize(path) : path)
                .toList();
    }

    /** Opens the files with the options that are the format's own, and applies the others. */
    public static Table open(FileFormat format, FileSet files, ReadOptions options) {
        var reader = new PathColumns(files, options);
        List<PathColumn> partitions = reader.partitions();
        Table stored = format.open(files, options.without(ReadOptions.OF_PATHS.toArray(String[]::new)));
        var columns = new ArrayList<PathColumn>();
        reader.filenameColumn().ifPresent(name -> columns.add(reader.filenames(name, stored, partitions)));
        columns.addAll(partitions);
        return columns.isEmpty() ? stored : PartitionedTable.of(stored, files.files(), columns);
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
                paths.stream().map(path -> Scalar.ofText(path.toString())).toList());
    }

    /** Unasked, paths give partitions only if all have the same keys, and not for {@code COPY}, which goes by position. */
    private List<PathColumn> partitions() {
        Map<String, DataType> types = statedTypes();
        Optional<Boolean> stated = options.flag("hive_partitioning");
        boolean isAsked = stated.orElse(!types.isEmpty());
        if (!isAsked && !types.isEmpty()) {
            throw ReadOptions.invalid(HIVE_TYPES, "needs hive_partitioning");
        }
        if (!isAsked && (stated.isPresent() || !options.target().isEmpty())) {
            return List.of();
        }
        List<SortedMap<String, String>> folders =
                paths.stream().map(HiveFolders::of).toList();
        Set<String> keys = folders.getFirst().keySet();
        for (int i = 1; i < folders.size(); i++) {
            if (!folders.get(i).keySet().equals(keys)) {
                if (isAsked) {
                    throw otherKeys(files.get(i), folders.get(i).keySet(), keys);
                }
                return List.of();
            }
        }
        types.keySet().stream().filter(key -> !keys.contains(key)).findFirst().ifPresent(key -> {
            throw ReadOptions.invalid(HIVE_TYPES, "names " + key + ", but the partition keys are " + keys);
        });
        return keys.stream().map(key -> partition(key, folders, types.get(key))).toList();
    }

    private SheafException otherKeys(StoredFile file, Set<String> itsKeys, Set<String> keys) {
        String first = files.getFirst().path();
        return file.error(
                ErrorKind.INVALID, "its partition keys are " + itsKeys + ", but '" + first + "' has " + keys, null);
    }

    private PathColumn partition(String key, List<SortedMap<String, String>> folders, @Nullable DataType stated) {
        List<String> texts = folders.stream()
                .map(values -> Objects.requireNonNull(values.get(key)))
                .toList();
        DataType type = stated;
        if (type == null) {
            type = options.flag("hive_types_autocast").orElse(true) ? PartitionValues.detect(texts) : DataType.VARCHAR;
        }
        return PartitionValues.parse(new Field(key, type), texts, files);
    }

    private Map<String, DataType> statedTypes() {
        var types = new TreeMap<String, DataType>(String.CASE_INSENSITIVE_ORDER);
        options.columns(HIVE_TYPES).forEach(field -> types.put(field.name(), field.type()));
        return types;
    }
}
