package dev.sheaf.logical.plan;

import dev.sheaf.exec.function.Ranking;

/** Defines {@code column} by a row's place in its window partition. */
public record WindowCall(Column column, Ranking ranking) {}
