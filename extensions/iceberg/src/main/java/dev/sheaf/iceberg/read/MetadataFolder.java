package dev.sheaf.iceberg.read;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.storage.Storage;
import dev.sheaf.storage.TableLog;
import dev.sheaf.storage.Url;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Finds a table's current metadata file without its catalog: the one that {@code version-hint.text} names, or else the
 * one with the highest number. Where the folder does not settle it, the user must name the file.
 */
final class MetadataFolder {
    private static final String HINT = "version-hint.text";
    private static final Pattern NUMBERED =
            Pattern.compile("(?:v(\\d{1,18})|(\\d{1,18})-.+?)(?:\\.gz)?\\.metadata\\.json(?:\\.gz)?");

    private final IcebergReader reader;
    private final String table;
    private final String folder;
    private final List<String> names;
    private final NavigableMap<Long, List<String>> byNumber = new TreeMap<>();

    MetadataFolder(IcebergReader reader, String table) {
        this.reader = reader;
        this.table = table;
        folder = TableLog.ICEBERG.folderIn(table) + "/";
        names = Url.isOnWeb(table) ? namesFromHint() : reader.tables().storage().names(folder);
        for (String name : names) {
            Matcher numbered = NUMBERED.matcher(name);
            if (numbered.matches()) {
                long number = Long.parseLong(Objects.requireNonNullElse(numbered.group(1), numbered.group(2)));
                byNumber.computeIfAbsent(number, _ -> new ArrayList<>()).add(name);
            }
        }
    }

    /** A web server lists nothing. The hint may be a commit or a few behind. */
    private List<String> namesFromHint() {
        Storage storage = reader.tables().storage();
        String hint = storage.find(folder + HINT)
                .map(file -> new String(reader.tables().read(file), StandardCharsets.UTF_8).strip())
                .filter(text -> text.matches("\\d{1,9}"))
                .orElseThrow(() -> failure("a web server cannot list its metadata files, and no " + HINT
                        + " gives a number. Name the current one, as in iceberg_scan('" + folder
                        + "NAME.metadata.json')"));
        return IntStream.iterate(Integer.parseInt(hint), number -> number + 1)
                .mapToObj(number -> Stream.of(".metadata.json", ".gz.metadata.json")
                        .map(extension -> "v" + number + extension)
                        .filter(name -> storage.find(folder + name).isPresent())
                        .findFirst())
                .takeWhile(Optional::isPresent)
                .map(Optional::orElseThrow)
                .toList();
    }

    String current() {
        if (byNumber.isEmpty()) {
            throw failure("it is not an Iceberg table: there is no metadata file in " + folder);
        }
        List<String> newest = byNumber.lastEntry().getValue();
        // The rename to such a name is the commit, and the hint is written only afterwards.
        boolean isCommitted = newest.size() == 1 && newest.getFirst().startsWith("v");
        if (!isCommitted && names.contains(HINT)) {
            byte[] hint = reader.tables().read(reader.tables().storage().require(folder + HINT));
            return version(new String(hint, StandardCharsets.UTF_8).strip());
        }
        requireOneTable();
        return only(newest);
    }

    /** A table that is dropped and made again leaves its files behind, and may have got further than its successor. */
    private void requireOneTable() {
        byNumber.values().stream()
                .filter(namesakes -> namesakes.size() > 1)
                .findFirst()
                .ifPresent(namesakes -> {
                    if (namesakes.stream()
                                    .map(name -> reader.metadata(folder + name).uuid())
                                    .distinct()
                                    .count()
                            > 1) {
                        throw undecided(namesakes, "belong to different tables");
                    }
                });
    }

    /** @param version a file's number, or its name with or without the extension */
    String version(String version) {
        List<String> matches = version.matches("\\d{1,18}")
                ? byNumber.getOrDefault(Long.parseLong(version), List.of())
                : names.stream()
                        .filter(name -> name.equals(version) || name.startsWith(version + "."))
                        .toList();
        if (matches.isEmpty()) {
            throw failure("it has no metadata file of the version " + version);
        }
        return only(matches);
    }

    private String only(List<String> candidates) {
        if (candidates.size() > 1) {
            throw undecided(candidates, "have the same version");
        }
        return folder + candidates.getFirst();
    }

    private SheafException undecided(List<String> candidates, String reason) {
        return failure("its metadata files " + String.join(" and ", candidates) + " " + reason
                + ", and only its catalog knows which counts. Name the current one, as in iceberg_scan('" + folder
                + "NAME.metadata.json')");
    }

    private SheafException failure(String reason) {
        return new SheafException(ErrorKind.FILE, "Cannot read '" + table + "': " + reason);
    }
}
