package dev.sheaf.optimizer;

import java.util.Set;

/** The settings that shape a plan. None of them changes an answer. */
public record PlannerOptions(
        boolean pruning,
        boolean aggregateDynamicFilter,
        boolean topKDynamicFilter,
        boolean joinDynamicFilter,
        Sharing sharing,
        Set<String> skippedRules) {
    public enum Sharing {
        /** Share work where that costs less. */
        AUTO,
        ALWAYS,
        /** Share only what the query itself asks to. */
        OFF
    }

    public PlannerOptions withSharing(Sharing mode) {
        return new PlannerOptions(
                pruning, aggregateDynamicFilter, topKDynamicFilter, joinDynamicFilter, mode, skippedRules);
    }
}
