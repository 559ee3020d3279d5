package dev.sheaf.delta;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.logical.catalog.Table;
import dev.sheaf.logical.catalog.TableHistory;
import dev.sheaf.storage.StoredFile;
import dev.sheaf.storage.Url;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * The versions that a table's log holds at one moment. A version is its newest whole checkpoint, and the commits after it.
 * Where the log can be listed, {@code _last_checkpoint}, which is only a hint, is not needed.
 */
final class DeltaHistory implements TableHistory {
    private static final Pattern COMMIT = Pattern.compile("00(\\d{18})\\.json");

    /** In one file, in numbered parts, or in one file that has a UUID and may have sidecars. */
    private static final Pattern CHECKPOINT = Pattern.compile(
            "00(\\d{18})\\.checkpoint\\.(?:parquet|\\d{10}\\.(\\d{10})\\.parquet|[0-9a-fA-F-]{36}\\.(?:json|parquet))");

    private final DeltaFolder folder;
    private final NavigableMap<Long, String> commits = new TreeMap<>();
    private final NavigableMap<Long, List<String>> checkpoints = new TreeMap<>();

    DeltaHistory(DeltaFolder folder) {
        this.folder = folder;
        var unfinished = new HashMap<List<Long>, List<String>>();
        List<String> names = Url.isOnWeb(folder.log())
                ? WebLog.names(folder)
                : folder.tables().storage().names(folder.log());
        for (String name : names) {
            Matcher commit = COMMIT.matcher(name);
            Matcher checkpoint = CHECKPOINT.matcher(name);
            if (commit.matches()) {
                commits.put(Long.parseLong(commit.group(1)), name);
            } else if (checkpoint.matches()) {
                long version = Long.parseLong(checkpoint.group(1));
                long count = checkpoint.group(2) == null ? 1 : Long.parseLong(checkpoint.group(2));
                List<String> parts = unfinished.computeIfAbsent(List.of(version, count), _ -> new ArrayList<>());
                parts.add(name);
                if (parts.size() == count) {
                    checkpoints.putIfAbsent(version, List.copyOf(parts));
                }
            }
        }
    }

    Table current() {
        long newest = versions()
                .max(Comparator.naturalOrder())
                .orElseThrow(() -> folder.corrupt("there is no commit in " + folder.log()));
        return at(newest)
                .orElseThrow(() -> folder.corrupt(
                        "its log lacks the commit " + firstMissing(newest).orElseThrow()));
    }

    private Stream<Long> versions() {
        return Stream.concat(commits.keySet().stream(), checkpoints.keySet().stream());
    }

    private long firstCommitFor(long version) {
        Long checkpoint = checkpoints.floorKey(version);
        return checkpoint == null ? 0 : checkpoint + 1;
    }

    private OptionalLong firstMissing(long version) {
        return LongStream.rangeClosed(firstCommitFor(version), version)
                .filter(commit -> !commits.containsKey(commit))
                .findFirst();
    }

    @Override
    public Optional<Table> at(long version) {
        if (version < 0 || firstMissing(version).isPresent()) {
            return Optional.empty();
        }
        long first = firstCommitFor(version);
        List<StoredFile> files = Stream.concat(
                        checkpoints.getOrDefault(first - 1, List.of()).stream(),
                        commits.subMap(first, version + 1).values().stream())
                .map(this::locate)
                .toList();
        return Optional.of(DeltaSnapshot.table(folder, files).withHistory(this));
    }

    private StoredFile locate(String name) {
        return folder.tables().storage().require(folder.log() + "/" + name);
    }

    /** Those from before the oldest checkpoint that is left may be in the log, and yet no longer be readable. */
    @Override
    public List<Commit> commits() {
        var readable = new ArrayList<Commit>();
        versions().distinct().sorted().forEach(version -> {
            long previous = readable.isEmpty() ? -1 : readable.getLast().version();
            if (version == previous + 1 || checkpoints.containsKey(version)) {
                readable.add(describe(version));
            }
        });
        return readable;
    }

    /** A time within the commit outlasts a copy of the folder, which the file's own does not. */
    private Commit describe(long version) {
        String name = commits.get(version);
        StoredFile file = locate(
                name != null
                        ? name
                        : Objects.requireNonNull(checkpoints.get(version)).getFirst());
        Optional<Action.CommitInfo> info = folder.actions(file).stream()
                .map(Action::commitInfo)
                .filter(Objects::nonNull)
                .findFirst();
        return new Commit(
                version,
                null,
                info.flatMap(Action.CommitInfo::time).orElse(file.modified()),
                info.map(Action.CommitInfo::operation).map(JsonNode::textValue).orElse(null));
    }
}
