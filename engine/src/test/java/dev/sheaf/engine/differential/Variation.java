package dev.sheaf.engine.differential;

import dev.sheaf.optimizer.Optimizer;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Settings and skipped rules under which Sheaf must give the same answers. */
record Variation(Map<String, String> settings, Set<String> skippedRules) {
    static final Variation NONE = new Variation(Map.of(), Set.of());

    private static final List<Map<String, String>> SETTINGS = List.of(
            Map.of("pruning", "off"),
            Map.of("join_dynamic_filter", "off"),
            Map.of("topk_dynamic_filter", "off"),
            Map.of("aggregate_dynamic_filter", "off"),
            Map.of("sharing", "off"),
            Map.of("sharing", "always"),
            Map.of("sharing", "always", "threads", "3"),
            Map.of("sharing", "always", "pruning", "off"),
            Map.of("threads", "4"));

    /** Seeds take turns between a change of the settings and the loss of one optional rule. */
    static Variation forSeed(long seed) {
        if (seed % 2 == 0) {
            return new Variation(SETTINGS.get((int) (seed / 2 % SETTINGS.size())), Set.of());
        }
        List<String> rules = Optimizer.optionalRules();
        return new Variation(Map.of(), Set.of(rules.get((int) (seed / 2 % rules.size()))));
    }

    List<String> statements() {
        return new TreeMap<>(settings)
                .entrySet().stream()
                        .map(setting -> "SET " + setting.getKey() + " = '" + setting.getValue() + "'")
                        .toList();
    }

    @Override
    public String toString() {
        return "Sheaf" + (settings.isEmpty() ? "" : " with " + new TreeMap<>(settings))
                + (skippedRules.isEmpty() ? "" : " without " + skippedRules);
    }
}
