package dev.sheaf.storage;

import dev.sheaf.exec.stop.Checkpoint;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * Expands a remote location as {@link FileSearch} does a local one. A store has no folders to walk, so it lists once,
 * by all that stands before the first wildcard, and matches the keys.
 */
final class ObjectSearch {
    private static final String ANY_FOLDERS = "**";

    private final List<String> segments;
    private final List<Predicate<String>> matchers;

    private ObjectSearch(String pattern) {
        segments = pattern.isEmpty() ? List.of() : List.of(pattern.split("/", -1));
        matchers = segments.stream()
                .map(segment -> FileSearch.hasWildcard(segment)
                        ? regex(segment).asMatchPredicate()
                        : (Predicate<String>) _ -> false)
                .toList();
    }

    static List<StoredFile> find(RemoteStore store, Url url, AllowedPaths allowed) throws IOException {
        String key = url.key();
        if (url.isWeb() || !(key.isEmpty() || key.endsWith("/") || key.contains("*"))) {
            Optional<StoredFile> file = store.find(url);
            if (file.isPresent() || url.isWeb()) {
                return file.stream().toList();
            }
        }
        Url prefix = FileSearch.hasWildcard(key) ? url.withKey(key.split("[*?\\[{]", 2)[0]) : url.asFolder();
        String folder = prefix.key().substring(0, prefix.key().lastIndexOf('/') + 1);
        allowed.require(url.withKey(folder));
        var search = new ObjectSearch(
                key.substring(Math.min(key.length(), folder.length())).replaceFirst("/$", ""));
        List<ObjectStore.Entry> listed = store.objects(prefix);
        List<ObjectStore.Entry> found = listed.stream()
                .filter(object -> search.matches(
                        List.of(object.key().substring(folder.length()).split("/", -1)), 0, 0))
                .sorted(Comparator.comparing(ObjectStore.Entry::key))
                .toList();
        if (!found.isEmpty()) {
            ObjectLogs.requireNoneAmong(url, listed, found);
            ObjectLogs.requireNoneAbove(store, url.withKey(folder), folder.equals(prefix.key()), allowed);
        }
        var files = new ArrayList<StoredFile>();
        for (ObjectStore.Entry object : found) {
            allowed.require(url.withKey(object.key()));
            files.add(store.version(url.withKey(object.key()), object));
        }
        return files;
    }

    /** Whether the names from {@code name} on match the segments from {@code segment} on, or lie below what does. */
    private boolean matches(List<String> names, int name, int segment) {
        Checkpoint.tick();
        if (name == names.size()) {
            return segments.stream().skip(segment).allMatch(ANY_FOLDERS::equals);
        }
        String text = names.get(name);
        boolean isVisible = !Folders.isHidden(text, name < names.size() - 1);
        if (segment == segments.size()) {
            return isVisible && matches(names, name + 1, segment);
        }
        if (segments.get(segment).equals(ANY_FOLDERS)) {
            return matches(names, name, segment + 1) || (isVisible && matches(names, name + 1, segment));
        }
        return (segments.get(segment).equals(text)
                        || (isVisible && matchers.get(segment).test(text)))
                && matches(names, name + 1, segment + 1);
    }

    /** The JDK's globs match only paths, by the rules of the local system. */
    private static Pattern regex(String glob) {
        var regex = new StringBuilder("(?s)");
        boolean inSet = false;
        boolean inChoice = false;
        int previous = 0;
        for (int next : glob.codePoints().toArray()) {
            String literal = "\\x{" + Integer.toHexString(next) + "}";
            if (inSet) {
                inSet = next != ']';
                regex.append(next == ']' ? "]" : next == '-' ? "-" : next == '!' && previous == '[' ? "^" : literal);
            } else {
                regex.append(
                        switch (next) {
                            case '*' -> previous == '*' ? "" : ".*";
                            case '?' -> ".";
                            case '[' -> "[";
                            case '{' -> "(?:";
                            case ',' -> inChoice ? "|" : literal;
                            case '}' -> inChoice ? ")" : literal;
                            default -> literal;
                        });
                inSet = next == '[';
                inChoice = next == '{' || (inChoice && next != '}');
            }
            previous = next;
        }
        return Pattern.compile(regex.toString());
    }
}
