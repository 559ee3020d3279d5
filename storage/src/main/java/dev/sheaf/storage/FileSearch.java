package dev.sheaf.storage;

import java.io.IOException;
import java.nio.file.AccessMode;
import java.nio.file.FileSystemLoopException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Expands a local location to files, one path segment at a time, so that only folders which can match are listed.
 * Within a segment {@code * ? [a-z] {a,b}} have their usual meanings. The segment {@code **} stands for any number of
 * folders. A folder that matches stands for everything below it.
 *
 * <p>No path is looked at before {@link AllowedPaths} has passed it. A match that leads outside fails the search,
 * because leaving it out would give a part of a table as if it were the whole.
 */
final class FileSearch {
    private static final String ANY_FOLDERS = "**";

    private final SortedSet<Path> found = new TreeSet<>();
    private final Set<Path> folders = new LinkedHashSet<>();

    private final AllowedPaths allowed;

    FileSearch(AllowedPaths allowed) {
        this.allowed = allowed;
    }

    /** A file that the location names outright is only that file. Any other must not lie where a log governs. */
    SortedSet<Path> find(String location) throws IOException {
        Path path = Path.of(location).toAbsolutePath();
        // A file whose own name has brackets or braces wins over the glob that the name spells.
        if (!hasWildcard(location) || allowed.exists(path)) {
            addAll(path);
            if (Files.isRegularFile(path)) {
                Optional.ofNullable(path.getParent())
                        .filter(OutputNames::isPartition)
                        .ifPresent(folders::add);
                return found;
            }
            folders.add(Folders.nearestReal(path));
        } else {
            Path pattern = Path.of(location);
            var segments = new ArrayList<String>();
            pattern.forEach(segment -> segments.add(segment.toString()));
            match(Objects.requireNonNullElse(pattern.getRoot(), Path.of("").toAbsolutePath()), segments, List.of());
        }
        var logs = new TableLogs();
        for (Path folder : found.stream()
                .map(Path::getParent)
                .filter(Objects::nonNull)
                .distinct()
                .toList()) {
            logs.requireNone(folder);
        }
        return found;
    }

    /** The folders that the search has looked into, also if it failed. */
    Set<Path> folders() {
        return folders;
    }

    /** @param ancestors the real paths of the folders that are being walked, to notice a link that leads back up */
    private void match(Path path, List<String> segments, List<Path> ancestors) throws IOException {
        if (segments.isEmpty()) {
            addAll(path);
            return;
        }
        allowed.requirePassage(path);
        if (!Files.isDirectory(path)) {
            return;
        }
        String segment = segments.getFirst();
        List<String> rest = segments.subList(1, segments.size());
        if (segment.equals(ANY_FOLDERS)) {
            match(path, rest, ancestors);
            List<Path> walked = enter(path, ancestors);
            for (Path child : visibleChildren(path)) {
                match(child, segments, walked);
            }
        } else if (allowed.exists(path.resolve(segment))) {
            if (rest.isEmpty()) {
                folders.add(path.toRealPath());
            }
            match(path.resolve(segment), rest, ancestors);
        } else if (!hasWildcard(segment)) {
            allowed.requirePassage(path.resolve(segment));
            // A folder that cannot be entered may hold a match.
            path.getFileSystem().provider().checkAccess(path, AccessMode.EXECUTE);
            folders.add(path.toRealPath());
        } else {
            PathMatcher matcher = path.getFileSystem().getPathMatcher("glob:" + segment);
            folders.add(path.toRealPath());
            for (Path child : visibleChildren(path)) {
                if (matcher.matches(child.getFileName())) {
                    match(child, rest, ancestors);
                }
            }
        }
    }

    /** A folder that matched is walked afresh, even from within a walk for {@code **}. */
    private void addAll(Path path) throws IOException {
        addAll(path, List.of());
    }

    private void addAll(Path path, List<Path> ancestors) throws IOException {
        allowed.require(path);
        if (!Files.isDirectory(path)) {
            found.add(path);
            return;
        }
        List<Path> walked = enter(path, ancestors);
        for (Path child : visibleChildren(path)) {
            addAll(child, walked);
        }
    }

    private List<Path> enter(Path folder, List<Path> ancestors) throws IOException {
        Path real = folder.toRealPath();
        if (ancestors.contains(real)) {
            throw new FileSystemLoopException(folder.toString());
        }
        folders.add(real);
        return Stream.concat(ancestors.stream(), Stream.of(real)).toList();
    }

    private List<Path> visibleChildren(Path folder) throws IOException {
        allowed.require(folder);
        return Folders.entries(folder).stream()
                .filter(child -> !Folders.isHidden(child))
                .toList();
    }

    static boolean hasWildcard(String text) {
        return text.chars().anyMatch(character -> "*?[{".indexOf(character) >= 0);
    }
}
