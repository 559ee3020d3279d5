package dev.sheaf.delta;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.storage.MetadataSize;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One line of a commit, or one row of a checkpoint, with only what a reader needs. The names are the protocol's. */
record Action(
        @Nullable FileAction add,
        @Nullable FileAction remove,
        @Nullable MetaData metaData,
        @Nullable Protocol protocol,
        @Nullable Sidecar sidecar,
        @Nullable CommitInfo commitInfo) {
    /** @param parsedStats what a checkpoint may have in place of {@code stats} */
    record FileAction(
            String path,
            @Nullable Map<String, @Nullable String> partitionValues,
            @Nullable String stats,
            @JsonProperty("stats_parsed") @Nullable JsonNode parsedStats,
            @Nullable DeletionVector deletionVector) {
        FileAction {
            Objects.requireNonNull(path, "a file has no path");
            stats = stats != null || parsedStats == null ? stats : parsedStats.toString();
            parsedStats = null;
        }
    }

    record MetaData(
            String schemaString,
            @Nullable Provider format,
            @Nullable List<String> partitionColumns,
            @Nullable Map<String, @Nullable String> configuration) {
        MetaData {
            Objects.requireNonNull(schemaString, "the table has no schemaString");
        }
    }

    record Provider(@Nullable String provider) {}

    record Protocol(int minReaderVersion, @Nullable List<String> readerFeatures) {}

    record Sidecar(String path) {
        Sidecar {
            Objects.requireNonNull(path, "a sidecar has no path");
        }
    }

    /** A writer may put anything here, so none of it has a type that could fail the commit. */
    record CommitInfo(
            @Nullable JsonNode inCommitTimestamp,
            @Nullable JsonNode timestamp,
            @Nullable JsonNode operation) {
        Optional<Instant> time() {
            return Stream.of(inCommitTimestamp, timestamp)
                    .filter(millis -> millis != null && millis.isIntegralNumber())
                    .findFirst()
                    .map(millis -> Instant.ofEpochMilli(millis.longValue()));
        }
    }

    /** About what it takes on the heap. */
    long heapBytes() {
        return (long) MetadataSize.FILE_BYTES
                + (add == null || add.stats() == null ? 0 : add.stats().length());
    }
}
