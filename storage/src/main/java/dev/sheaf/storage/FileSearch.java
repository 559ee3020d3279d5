package dev.sheaf.storage;

import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystemLoopException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.SortedSet;
import java.util.TreeSet;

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

    /** The real paths of the folders that are being walked, to notice a link that leads back up. */
    private final List<Path> ancestors = new ArrayList<>();

    private final AllowedPaths allowed;

    private FileSearch(AllowedPaths allowed) {
        this.allowed = allowed;
    }

    static SortedSet<Path> find(String location, AllowedPaths allowed) throws IOException {
        var search = new FileSearch(allowed);
        Path path = Path.of(location).toAbsolutePath();
        // A file whose own name has brackets or braces wins over the glob that the name spells.
        if (!hasWildcard(location) || allowed.exists(path)) {
            search.addAll(path);
        } else {
            Path pattern = Path.of(location);
            var segments = new ArrayList<String>();
            pattern.forEach(segment -> segments.add(segment.toString()));
            search.match(
                    Objects.requireNonNullElse(pattern.getRoot(), Path.of("").toAbsolutePath()), segments);
        }
        return search.found;
    }

    private void match(Path path, List<String> segments) throws IOException {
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
            match(path, rest);
            descend(path, child -> match(child, segments));
        } else if (allowed.exists(path.resolve(segment))) {
            match(path.resolve(segment), rest);
        } else if (!hasWildcard(segment)) {
            allowed.requirePassage(path.resolve(segment));
        } else {
            PathMatcher matcher = path.getFileSystem().getPathMatcher("glob:" + segment);
            for (Path child : visibleChildren(path)) {
                if (matcher.matches(child.getFileName())) {
                    match(child, rest);
                }
            }
        }
    }

    private void addAll(Path path) throws IOException {
        allowed.require(path);
        if (Files.isDirectory(path)) {
            // A folder that matched is walked afresh, even from within a walk for "**".
            var below = new FileSearch(allowed);
            below.addBelow(path);
            found.addAll(below.found);
        } else {
            found.add(path);
        }
    }

    private void addBelow(Path folder) throws IOException {
        descend(folder, child -> {
            allowed.require(child);
            if (Files.isDirectory(child)) {
                addBelow(child);
            } else {
                found.add(child);
            }
        });
    }

    private void descend(Path folder, Visitor visitor) throws IOException {
        Path real = folder.toRealPath();
        if (ancestors.contains(real)) {
            throw new FileSystemLoopException(folder.toString());
        }
        ancestors.add(real);
        for (Path child : visibleChildren(folder)) {
            visitor.visit(child);
        }
        ancestors.removeLast();
    }

    private List<Path> visibleChildren(Path folder) throws IOException {
        allowed.require(folder);
        var children = new ArrayList<Path>();
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder, FileSearch::isVisible)) {
            entries.forEach(children::add);
        } catch (DirectoryIteratorException e) {
            throw e.getCause();
        }
        return children;
    }

    /** Writers keep markers, checksums and unfinished output under the other names. */
    private static boolean isVisible(Path path) {
        String name = path.getFileName().toString();
        return !name.startsWith("_") && !name.startsWith(".");
    }

    private static boolean hasWildcard(String text) {
        return text.chars().anyMatch(character -> "*?[{".indexOf(character) >= 0);
    }

    private interface Visitor {
        void visit(Path path) throws IOException;
    }
}
