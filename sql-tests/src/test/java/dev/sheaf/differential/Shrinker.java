package dev.sheaf.differential;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.function.Predicate;

/** Cuts a failing trial down, first its queries and then its tables, for as long as it still fails. */
final class Shrinker {
    private static final int MOST_ATTEMPTS = 1500;

    private final Predicate<Trial> fails;
    private Trial smallest;
    private int attempts;

    private Shrinker(Trial trial, Predicate<Trial> fails) {
        this.fails = fails;
        smallest = trial;
    }

    static Trial shrink(Trial trial, Predicate<Trial> fails) {
        var shrinker = new Shrinker(trial, fails);
        shrinker.shrinkQueries();
        for (int position = 0; position < trial.data().tables().size(); position++) {
            if (shrinker.smallest.reads(trial.data().tables().get(position))) {
                shrinker.shrinkTable(position);
            }
        }
        shrinker.shrinkQueries();
        return shrinker.smallest;
    }

    private void shrinkQueries() {
        var tried = new HashSet<String>();
        Trial before;
        do {
            before = smallest;
            List<Choices> edits = smallest.choices().simplifications();
            int next = 0;
            while (next < edits.size()) {
                Trial edited = smallest.with(edits.get(next));
                if (edited.sql().length() < smallest.sql().length() && tried.add(edited.sql()) && accept(edited)) {
                    edits = smallest.choices().simplifications();
                } else {
                    next++;
                }
            }
        } while (!smallest.equals(before));
    }

    /** Drops runs of rows, of half the length in each round. */
    private void shrinkTable(int position) {
        accept(position, table(position).inMemory());
        for (int run = Integer.highestOneBit(table(position).rows().size()); run > 0; run /= 2) {
            // A table that stays long is long for a reason, such as the end of a batch.
            for (int start = 0; start < table(position).rows().size() && start < 16 * run; ) {
                var rows = new ArrayList<>(table(position).rows());
                rows.subList(start, Math.min(rows.size(), start + run)).clear();
                start += accept(position, table(position).withRows(rows)) ? 0 : run;
            }
        }
    }

    private Table table(int position) {
        return smallest.data().tables().get(position);
    }

    private boolean accept(int position, Table table) {
        return accept(smallest.with(smallest.data().with(position, table)));
    }

    private boolean accept(Trial trial) {
        boolean accepted = attempts++ < MOST_ATTEMPTS && fails.test(trial);
        smallest = accepted ? trial : smallest;
        return accepted;
    }
}
