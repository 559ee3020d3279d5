package dev.sheaf.iceberg.read;

import dev.sheaf.datasource.format.ReadOptions;
import dev.sheaf.datasource.listed.ListedTables;
import dev.sheaf.datasource.listed.LogFormat;
import dev.sheaf.logical.catalog.Table;
import dev.sheaf.storage.TableLog;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;

/** Opens an Iceberg table by its folder, or by one of its metadata files. */
public final class IcebergFormat implements LogFormat {
    private static final Pattern METADATA_FILE = Pattern.compile("(?s).*\\.metadata\\.json(\\.gz)?");
    private static final Pattern IN_TABLE_FOLDER = Pattern.compile("(?s)(?:(.*)/)?metadata/+[^/]+");

    @Override
    public TableLog log() {
        return TableLog.ICEBERG;
    }

    /** {@code allow_moved_paths} is for those who come from DuckDB: a moved table is always read where it is. */
    @Override
    public Table open(ListedTables tables, String location, ReadOptions options) {
        options.requireAmong("Iceberg", List.of("version", "allow_moved_paths"));
        var unmoved = new IcebergReader(tables, UnaryOperator.identity());
        String file = metadataFile(unmoved, location, options.text("version"));
        TableMetadata metadata = unmoved.metadata(file);
        var reader = new IcebergReader(tables, relocation(metadata, file));
        return new IcebergHistory(reader, LogFormat.shortName(reader.resolve(metadata.location())), metadata).current();
    }

    private static String metadataFile(IcebergReader reader, String location, Optional<String> version) {
        if (!METADATA_FILE.matcher(location).matches()) {
            var folder = new MetadataFolder(reader, location);
            return version.map(folder::version).orElseGet(folder::current);
        }
        if (version.isPresent()) {
            throw ReadOptions.invalid("version", "needs the table's folder, not a metadata file");
        }
        return location;
    }

    /** What was within the table's folder is sought within the folder that now holds its metadata, never in the old. */
    private static UnaryOperator<String> relocation(TableMetadata metadata, String file) {
        Matcher place = IN_TABLE_FOLDER.matcher(file);
        String before = LogFormat.withoutFileScheme(metadata.location()).replaceFirst("/+$", "");
        String statedFolder = metadata.properties().get(TableProperties.WRITE_METADATA_LOCATION);
        boolean isKeptApart = statedFolder != null
                && !LogFormat.withoutFileScheme(statedFolder)
                        .replaceFirst("/+$", "")
                        .equals(before + "/metadata");
        if (!place.matches() || isKeptApart) {
            return UnaryOperator.identity();
        }
        String now = Objects.requireNonNullElse(place.group(1), ".");
        return recorded -> {
            String path = LogFormat.withoutFileScheme(recorded);
            return path.equals(before) || path.startsWith(before + "/") ? now + path.substring(before.length()) : path;
        };
    }
}
