package dev.sheaf.optimizer;

import java.util.Set;

/** The settings that shape a plan. None of them changes an answer. */
public record PlannerOptions(
        boolean pruning,
        boolean aggregateDynamicFilter,
        boolean topKDynamicFilter,
        boolean joinDynamicFilter,
        Sharing sharing,
        Set<String> skippedRules,
        boolean recurs) {
    public enum Sharing {
        /** Share work where that costs less. */
        AUTO,
        ALWAYS,
        /** Share only what the query itself asks to. */
        OFF
    }

    public PlannerOptions withSharing(Sharing mode) {
        return new PlannerOptions(
                pruning, aggregateDynamicFilter, topKDynamicFilter, joinDynamicFilter, mode, skippedRules, recurs);
    }

    /** For a batch that runs again and again, whose scans are therefore selected exactly. */
    public PlannerOptions recurring() {
        return new PlannerOptions(
                pruning, aggregateDynamicFilter, topKDynamicFilter, joinDynamicFilter, sharing, skippedRules, true);
    }
}
