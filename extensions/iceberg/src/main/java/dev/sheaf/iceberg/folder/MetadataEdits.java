package dev.sheaf.iceberg.folder;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.util.JsonUtil;

/** Changes to a table's metadata that Iceberg's builder has no method for, made in its JSON. */
final class MetadataEdits {
    private static final List<String> LOGS = List.of("snapshot-log", "metadata-log");
    private static final List<String> SNAPSHOTS =
            List.of("current-snapshot-id", "refs", "snapshots", "statistics", "partition-statistics");

    private MetadataEdits() {}

    /** At another location, and without any part that names a file. */
    static TableMetadata emptyAt(String location, TableMetadata table) {
        return TableMetadataParser.fromJson(json(table)
                .remove(LOGS)
                .remove(SNAPSHOTS)
                .put("location", location)
                .toString());
    }

    /** The library refuses a commit that seems older than a log's last entry, as after a clock was set back. */
    static TableMetadata notAheadOf(long nowMillis, TableMetadata table) {
        return table.lastUpdatedMillis() <= nowMillis
                ? table
                : TableMetadataParser.fromJson(
                        table.metadataFileLocation(),
                        json(table)
                                .remove(LOGS)
                                .put("last-updated-ms", nowMillis)
                                .toString());
    }

    private static ObjectNode json(TableMetadata table) {
        return JsonUtil.parse(TableMetadataParser.toJson(table), ObjectNode.class::cast);
    }
}
