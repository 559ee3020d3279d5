package dev.sheaf.storage;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystemException;
import java.nio.file.FileSystemLoopException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The part of the local file system, and the URLs, that a session may use. Whatever takes a path from a statement asks here before it
 * touches that path. Immutable.
 *
 * <p>A path is followed one name at a time, as the operating system would follow it, and is refused at the first step
 * that is neither within an allowed folder nor on the way to one. Nothing beyond that step is looked at, so the answer is
 * the same whatever lies there. Resolving the whole path first would not do: {@code /data/../home/ann/../../data/a.csv}
 * ends within {@code /data}, but opens only if {@code /home/ann} exists.
 */
public final class AllowedPaths {
    public static final AllowedPaths ANYWHERE = new AllowedPaths(null, Set.of(), List.of());

    /** As many as Linux follows in one path. */
    private static final int MAX_LINKS = 40;

    /** Real paths, or null for no limit. */
    private final @Nullable List<Path> roots;

    /** The folders and links that lead to the roots, as those were spelled, and to the working directory. */
    private final Set<Path> approaches;

    private final List<Url> prefixes;

    private AllowedPaths(@Nullable List<Path> roots, Set<Path> approaches, List<Url> prefixes) {
        this.prefixes = prefixes;
        this.roots = roots;
        this.approaches = approaches;
    }

    /** The paths with commas between them, or a star if there is no limit. */
    @Override
    public String toString() {
        return roots == null
                ? "*"
                : Stream.concat(roots.stream(), prefixes.stream())
                        .map(Object::toString)
                        .collect(Collectors.joining(","));
    }

    @Override
    public boolean equals(@Nullable Object object) {
        return object instanceof AllowedPaths other
                && Objects.equals(roots, other.roots)
                && approaches.equals(other.approaches)
                && prefixes.equals(other.prefixes);
    }

    @Override
    public int hashCode() {
        return Objects.hash(roots, prefixes);
    }

    /** These folders and URLs with all below them, and these files. Local ones must exist, and links are followed now. */
    public static AllowedPaths of(List<String> locations) {
        var paths = new ArrayList<Path>();
        var prefixes = new ArrayList<Url>();
        for (String location : locations) {
            if (Url.isUrl(location)) {
                prefixes.add(prefix(location));
            } else {
                paths.add(LocalPaths.parse(location, "Cannot allow the path "));
            }
        }
        var roots = new ArrayList<Path>();
        var approaches = new HashSet<Path>();
        try {
            noteSteps(Path.of(""), approaches);
        } catch (IOException e) {
            throw FileErrors.of("Cannot find the working directory", e);
        }
        for (Path path : paths) {
            try {
                Path root = path.toRealPath();
                roots.add(root);
                noteSteps(path, approaches);
                noteSteps(root, approaches);
            } catch (IOException e) {
                throw FileErrors.of("Cannot allow the path " + path, e);
            }
        }
        return new AllowedPaths(List.copyOf(roots), Set.copyOf(approaches), List.copyOf(prefixes));
    }

    private static Url prefix(String location) {
        try {
            Url url = Url.parse(location);
            if (!url.query().isEmpty() || !url.contains(url)) {
                throw new Refusal("a prefix cannot have a query, or the part ..");
            }
            return url;
        } catch (Refusal e) {
            throw FileErrors.of("Cannot allow " + Url.shown(location), e);
        }
    }

    boolean contains(Url url) {
        return roots == null || prefixes.stream().anyMatch(prefix -> prefix.contains(url));
    }

    void require(Url url) throws Refusal {
        if (!contains(url)) {
            throw new Refusal(url + " leads outside allowed_paths");
        }
    }

    /**
     * A path that may be read, listed, or have files made in it, and that need not exist.
     *
     * @return the same place without links and {@code ..}, so that it stays what was checked; or, if all is allowed,
     *     the path as it is
     */
    public Path require(Path path) throws IOException {
        if (roots == null) {
            return path;
        }
        Path resolved = follow(path, this::mayPass);
        // The file system may know aliases other than symbolic links, such as the junctions of Windows.
        if (!contains(resolved) || (Files.exists(resolved) && !contains(resolved.toRealPath()))) {
            throw outside(path);
        }
        return resolved;
    }

    /**
     * The file or folder that a writer may create or replace. Its draft is written beside it and renamed, so the folder
     * that holds it must be allowed too.
     */
    Path requireTarget(Path target) {
        if (roots == null) {
            return target;
        }
        try {
            Path resolved = require(target);
            if (resolved.getParent() == null || !contains(resolved.getParent())) {
                throw new IOException("it is itself one of allowed_paths. Name a file or a folder within one");
            }
            // A last name that is a link stays: a file replaces the link, and its extension chooses the format.
            Path absolute = target.toAbsolutePath();
            return Files.isSymbolicLink(absolute) && !Files.isDirectory(resolved)
                    ? require(Objects.requireNonNull(absolute.getParent())).resolve(absolute.getFileName())
                    : resolved;
        } catch (IOException e) {
            throw PendingFile.failure(target, e);
        }
    }

    /** As {@link #require(Path)}, for a local location. What it gives is absolute. */
    public String requireLocal(String location) throws IOException {
        return require(LocalPaths.parse(location, "Cannot use "))
                .toAbsolutePath()
                .toString();
    }

    /** Throws unless a folder, which need not exist, and all that it directly holds may be used. */
    public void requireFolder(String location) {
        if (roots == null) {
            return;
        }
        try {
            if (Url.isUrl(location)) {
                require(Url.parse(location));
                return;
            }
            Path folder = require(Path.of(location));
            if (Files.isDirectory(folder)) {
                try (DirectoryStream<Path> links = Files.newDirectoryStream(folder, Files::isSymbolicLink)) {
                    for (Path link : links) {
                        require(link);
                    }
                }
            }
        } catch (IOException e) {
            throw FileErrors.of("Cannot use the folder '" + location + "'", e);
        } catch (InvalidPathException e) {
            throw new SheafException(ErrorKind.FILE, "Cannot use the folder '" + location + "': " + e.getReason(), e);
        }
    }

    /** Whether all that {@code other} allows is allowed here too. */
    public boolean covers(AllowedPaths other) {
        return other.roots == null
                ? roots == null
                : other.roots.stream().allMatch(this::contains)
                        && other.prefixes.stream().allMatch(this::contains);
    }

    /** For a search, which may ask what a path is, but not list it, while it is still on the way to an allowed folder. */
    void requirePassage(Path path) throws IOException {
        if (roots != null) {
            follow(path, this::mayPass);
        }
    }

    /** Whether a path exists, where one that may not be looked at does not. */
    boolean exists(Path path) {
        try {
            requirePassage(path);
        } catch (IOException _) {
            return false;
        }
        return Files.exists(path);
    }

    private boolean mayPass(Path step) {
        return contains(step) || approaches.contains(step);
    }

    private boolean contains(Path resolved) {
        return roots == null || roots.stream().anyMatch(resolved::startsWith);
    }

    private static void noteSteps(Path path, Set<Path> steps) throws IOException {
        follow(path, step -> {
            steps.add(step);
            return true;
        });
    }

    /** Resolves links and {@code ..}, and asks {@code mayPass} about each step before it looks at it. */
    private static Path follow(Path path, Predicate<Path> mayPass) throws IOException {
        Path absolute = path.toAbsolutePath();
        Path current = Objects.requireNonNull(absolute.getRoot());
        var ahead = new ArrayDeque<>(names(absolute));
        int links = 0;
        while (!ahead.isEmpty()) {
            String name = ahead.removeFirst();
            Path next = current.resolve(name).normalize();
            if (!name.equals("..") && !next.equals(current) && !mayPass.test(next)) {
                throw outside(path);
            }
            if (!isLink(next)) {
                current = next;
            } else if (++links > MAX_LINKS) {
                throw new FileSystemLoopException(path.toString());
            } else {
                Path destination = Files.readSymbolicLink(next);
                names(destination).reversed().forEach(ahead::addFirst);
                current = Objects.requireNonNullElse(destination.getRoot(), current);
            }
        }
        return current;
    }

    /** Fails if it cannot tell, as for a path that has grown too long, because the step might be a link that leads out. */
    private static boolean isLink(Path path) throws IOException {
        try {
            return Files.readAttributes(path, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS)
                    .isSymbolicLink();
        } catch (NoSuchFileException _) {
            return false;
        }
    }

    private static List<String> names(Path path) {
        var names = new ArrayList<String>();
        path.forEach(name -> names.add(name.toString()));
        return names;
    }

    /** Names the path as it was asked for, never where a link leads. */
    private static IOException outside(Path path) {
        return new FileSystemException(path.toString(), null, path + " leads outside allowed_paths");
    }
}
