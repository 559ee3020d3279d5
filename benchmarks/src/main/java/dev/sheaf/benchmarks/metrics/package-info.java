/** Measures PromQL beside Prometheus. */
@NullMarked
package dev.sheaf.benchmarks.metrics;

import org.jspecify.annotations.NullMarked;
