package dev.sheaf.delta;

import dev.sheaf.storage.Storage;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Finds the files of a log on a web server, which lists nothing: the checkpoint that {@code _last_checkpoint} names, and
 * the commits from there on until one is missing.
 */
final class WebLog {
    private static final Pattern VERSION = Pattern.compile("\"version\"\\s*:\\s*(\\d{1,18})");
    private static final Pattern PARTS = Pattern.compile("\"parts\"\\s*:\\s*(\\d{1,5})");
    private static final Pattern NAMED =
            Pattern.compile("(\\d{20}\\.checkpoint\\.[0-9a-fA-F-]{36}\\.(?:json|parquet))\"");

    private WebLog() {}

    static List<String> names(DeltaFolder folder) {
        Storage storage = folder.tables().storage();
        String log = folder.log() + "/";
        if (storage.find(log + commit(Long.MAX_VALUE)).isPresent()) {
            throw folder.corrupt("its server answers for any name, so the log has no end");
        }
        String hint = storage.find(log + "_last_checkpoint")
                .map(file -> new String(folder.tables().read(file), StandardCharsets.UTF_8))
                .orElse("");
        Optional<Long> checkpoint = first(VERSION, hint).map(Long::parseLong);
        var names = new ArrayList<String>();
        checkpoint.ifPresent(version -> names.addAll(checkpointNames(version, hint)));
        for (long next = checkpoint.map(version -> version + 1).orElse(0L);
                storage.find(log + commit(next)).isPresent();
                next++) {
            names.add(commit(next));
        }
        return names;
    }

    private static String commit(long version) {
        return String.format(Locale.ROOT, "%020d.json", version);
    }

    private static List<String> checkpointNames(long version, String hint) {
        String start = commit(version).replace("json", "checkpoint.");
        return first(PARTS, hint)
                .map(Integer::parseInt)
                .map(parts -> IntStream.rangeClosed(1, parts)
                        .mapToObj(part -> start + String.format(Locale.ROOT, "%010d.%010d.parquet", part, parts))
                        .toList())
                .orElseGet(() -> List.of(first(NAMED, hint).orElse(start + "parquet")));
    }

    private static Optional<String> first(Pattern pattern, String text) {
        return pattern.matcher(text).results().findFirst().map(found -> found.group(1));
    }
}
