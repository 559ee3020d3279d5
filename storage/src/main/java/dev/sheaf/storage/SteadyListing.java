package dev.sheaf.storage;

import dev.sheaf.exec.stop.Checkpoint;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Lists a location so that each {@link FolderCommit} shows whole or not at all, although it moves one file at a time
 * and readers take no lock.
 *
 * <p>One search is enough if no partition has changed lately. Otherwise there is a second. Each ends by finishing the
 * commits that it finds pending, so the second has all of any commit that the first had a part of. An append that only
 * the second has began later, and is left out; so steady appending cannot keep a reader from ever ending. After an
 * overwrite between the two, it starts again.
 */
final class SteadyListing {
    private static final int MAX_SEARCHES = 100;

    private final List<StoredFile> files = new ArrayList<>();
    private final Map<Path, Instant> folderTimes = new HashMap<>();
    private final Instant start = Instant.now();
    private @Nullable NoSuchFileException missing;
    private boolean metCommit;

    private SteadyListing(String location, AllowedPaths allowed) throws IOException {
        var search = new FileSearch(allowed);
        try {
            for (Path path : search.find(location)) {
                Checkpoint.tick();
                files.add(LocalVersions.of(path));
            }
        } catch (NoSuchFileException e) {
            missing = e;
            files.clear();
        }
        var folders = new HashSet<Path>();
        for (Path folder : search.folders()) {
            metCommit |= FolderCommit.finishAround(folder, allowed, folders);
        }
        for (Path folder : folders) {
            folderTimes.put(folder, timeOf(folder));
        }
    }

    static List<StoredFile> of(String location, AllowedPaths allowed) throws IOException {
        var listing = new SteadyListing(location, allowed);
        for (int searches = 1; !listing.isQuiet(); searches++) {
            SteadyListing earlier = listing;
            listing = new SteadyListing(location, allowed);
            if (listing.confirms(earlier) || (searches >= MAX_SEARCHES && listing.files.isEmpty())) {
                return listing.withoutAppendsAfter(earlier);
            }
            if (searches >= MAX_SEARCHES) {
                throw new IOException("its partitions kept being replaced while they were listed");
            }
        }
        return listing.files;
    }

    private static Instant timeOf(Path folder) throws IOException {
        try {
            return Files.getLastModifiedTime(folder).toInstant();
        } catch (NoSuchFileException _) {
            return Instant.now();
        }
    }

    private boolean isQuiet() {
        if (metCommit || files.isEmpty()) {
            return false;
        }
        Instant recently = start.minus(LocalVersions.COARSE_TICK);
        return folderTimes.keySet().stream().noneMatch(OutputNames::isPartition)
                || folderTimes.values().stream().allMatch(recently::isAfter);
    }

    /** Files that other programs add or write to are no reason to search again. */
    private boolean confirms(SteadyListing earlier) {
        if (files.isEmpty() || earlier.files.isEmpty()) {
            // Each may have met another overwrite halfway.
            return files.equals(earlier.files) && !metCommit && folderTimes.equals(earlier.folderTimes);
        }
        return numbered().equals(earlier.numbered()) && paths().containsAll(earlier.paths());
    }

    private List<StoredFile> numbered() {
        return files.stream()
                .filter(file ->
                        OutputNames.numberedExtension(Path.of(file.path())).isPresent())
                .toList();
    }

    private Set<String> paths() {
        return files.stream().map(StoredFile::path).collect(Collectors.toSet());
    }

    private List<StoredFile> withoutAppendsAfter(SteadyListing earlier) throws NoSuchFileException {
        if (missing != null) {
            throw missing;
        }
        Set<Optional<String>> begun =
                earlier.files.stream().map(SteadyListing::appender).collect(Collectors.toCollection(HashSet::new));
        begun.add(Optional.empty());
        return files.stream().filter(file -> begun.contains(appender(file))).toList();
    }

    private static Optional<String> appender(StoredFile file) {
        return OutputNames.appendingStatement(Path.of(file.path()));
    }
}
