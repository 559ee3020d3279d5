package dev.sheaf.storage;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * How to reach the locations of one scheme, and as whom.
 *
 * @param scopes how those locations start
 * @param options by their names in lower case
 */
public record Secret(String type, List<String> scopes, Map<String, String> options) {
    /** The options that say where requests go. */
    static final Set<String> ADDRESS = Set.of("endpoint", "url_style", "use_ssl");

    private static final Set<String> SHOWN = Set.of("endpoint", "url_style", "use_ssl", "region", "provider");
    private static final String REDACTED = "redacted";

    /** The length of the longest scope that the location starts with, or -1. */
    int fit(Url url) {
        return scopes.stream()
                .filter(url.toString()::startsWith)
                .mapToInt(String::length)
                .max()
                .orElse(-1);
    }

    /** Text from elsewhere, such as a server's message, without the values that must not show. */
    public String redact(String text) {
        String clean = text;
        for (Map.Entry<String, String> option : options.entrySet()) {
            if (!SHOWN.contains(option.getKey()) && !option.getValue().isEmpty()) {
                clean = clean.replace(option.getValue(), REDACTED);
            }
        }
        return clean;
    }

    @Override
    public String toString() {
        return new TreeMap<>(options)
                .entrySet().stream()
                        .map(option -> option.getKey() + "="
                                + (SHOWN.contains(option.getKey()) ? option.getValue() : REDACTED))
                        .collect(Collectors.joining(";"));
    }
}
