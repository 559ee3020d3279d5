package dev.sheaf.differential;

import dev.sheaf.optimizer.Optimizer;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * Conditions under which Sheaf must give the same answers.
 *
 * @param spilling whether the budget is {@linkplain FickleBudget fickle}
 */
record Variation(Map<String, String> settings, Set<String> skippedRules, boolean spilling) {
    static final Variation NONE = setting(Map.of());
    static final Variation SPILLING = spilling(Map.of());

    private static final List<Variation> OF_EXECUTION = List.of(
            setting(Map.of("pruning", "off")),
            setting(Map.of("join_dynamic_filter", "off")),
            setting(Map.of("topk_dynamic_filter", "off")),
            setting(Map.of("aggregate_dynamic_filter", "off")),
            setting(Map.of("sharing", "off")),
            setting(Map.of("sharing", "always")),
            setting(Map.of("sharing", "always", "threads", "3")),
            setting(Map.of("sharing", "always", "pruning", "off")),
            setting(Map.of("threads", "4")),
            setting(Map.of("memory_limit", "6MB")),
            setting(Map.of("column_cache", "off")),
            setting(Map.of("column_cache", "64KB", "threads", "3")),
            setting(Map.of("column_cache", "off", "sharing", "always")),
            SPILLING,
            spilling(Map.of("sharing", "always")),
            spilling(Map.of("threads", "3")));

    private static Variation setting(Map<String, String> settings) {
        return new Variation(settings, Set.of(), false);
    }

    private static Variation spilling(Map<String, String> settings) {
        return new Variation(settings, Set.of(), true);
    }

    /** Every third seed loses one optional rule. */
    static Variation forSeed(long seed) {
        if (seed % 3 != 0) {
            return OF_EXECUTION.get((int) (seed % OF_EXECUTION.size()));
        }
        List<String> rules = Optimizer.optionalRules();
        return new Variation(Map.of(), Set.of(rules.get((int) (seed / 3 % rules.size()))), false);
    }

    @Override
    public String toString() {
        return "Sheaf" + (settings.isEmpty() ? "" : " with " + new TreeMap<>(settings))
                + (skippedRules.isEmpty() ? "" : " without " + skippedRules) + (spilling ? ", spilling at random" : "");
    }
}
