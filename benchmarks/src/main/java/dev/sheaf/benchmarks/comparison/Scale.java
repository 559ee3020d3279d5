package dev.sheaf.benchmarks.comparison;

import java.math.BigDecimal;
import java.nio.file.Path;

/**
 * The tables at one scale factor, and how often a workload runs on them.
 *
 * @param warmups the rounds that are not timed, between the first and the timed ones
 */
record Scale(BigDecimal factor, Path folder, int warmups, int rounds) {
    String label() {
        return "SF" + factor.stripTrailingZeros().toPlainString();
    }
}
