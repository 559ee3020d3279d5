package dev.sheaf;

import dev.sheaf.database.ClientContext;
import dev.sheaf.database.result.Outcome;
import java.util.Iterator;
import java.util.List;

/** The results of a script or a batch, in the order of its statements. They can be read in any order. */
public final class Results implements Iterable<Result>, AutoCloseable {
    private final List<Result> results;

    Results(ClientContext database, List<? extends Outcome> outcomes) {
        results =
                outcomes.stream().map(outcome -> new Result(database, outcome)).toList();
    }

    public int size() {
        return results.size();
    }

    /** Counts from zero. */
    public Result get(int index) {
        return results.get(index);
    }

    @Override
    public Iterator<Result> iterator() {
        return results.iterator();
    }

    /** Cancels every query. Any thread may call this. */
    public void cancel() {
        results.forEach(Result::cancel);
    }

    @Override
    public void close() {
        results.forEach(Result::close);
    }
}
