package dev.sheaf.optimizer.physical;

/** Which ways of skipping rows a plan may use: static pruning, and each kind of dynamic filter. */
public record Skipping(boolean pruning, boolean aggregateFilters, boolean topKFilters, boolean joinFilters) {}
