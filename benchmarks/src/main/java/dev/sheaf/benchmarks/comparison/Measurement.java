package dev.sheaf.benchmarks.comparison;

import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** The times of both engines for each unit of a trial. */
record Measurement(Trial trial, Scale scale, List<Timing> sheaf, List<Timing> duckdb) {
    String title() {
        return trial.title + ", " + scale.label();
    }

    /** Sheaf's warm time over DuckDB's. */
    double share(int unit) {
        return sheaf.get(unit).warm() / duckdb.get(unit).warm();
    }

    /** The geometric mean, so that each query counts the same however long it takes. */
    double share() {
        return Math.exp(IntStream.range(0, sheaf.size())
                .mapToDouble(unit -> Math.log(share(unit)))
                .average()
                .orElseThrow());
    }

    int worstUnit() {
        return IntStream.range(0, sheaf.size())
                .boxed()
                .max(Comparator.comparingDouble(this::share))
                .orElseThrow();
    }
}
