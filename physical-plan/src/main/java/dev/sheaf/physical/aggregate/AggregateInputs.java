package dev.sheaf.physical.aggregate;

import dev.sheaf.exec.eval.Projector;
import dev.sheaf.exec.eval.RowFilter;
import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Feeds one worker's batches to accumulators. Aggregates with the same filter share it, and their subexpressions. */
final class AggregateInputs {
    private final List<AggregateSpec> specs;
    private final List<Filtered> groups = new ArrayList<>();

    /** The aggregates at {@code members}, whose arguments {@code projector} computes end to end. */
    private record Filtered(@Nullable RowFilter filter, Projector projector, List<Integer> members) {}

    @FunctionalInterface
    interface Target {
        void add(int aggregate, Vector[] arguments, Selection rows);
    }

    AggregateInputs(List<AggregateSpec> specs, MemoryReservation memory) {
        this.specs = specs;
        var byFilter = new LinkedHashMap<Object, List<Integer>>();
        for (int i = 0; i < specs.size(); i++) {
            BoundExpr filter = specs.get(i).filter();
            Object key = filter != null && filter.isVolatile() ? i : Optional.ofNullable(filter);
            byFilter.computeIfAbsent(key, _ -> new ArrayList<>()).add(i);
        }
        for (List<Integer> members : byFilter.values()) {
            BoundExpr filter = specs.get(members.getFirst()).filter();
            List<BoundExpr> arguments = members.stream()
                    .flatMap(i -> specs.get(i).arguments().stream())
                    .toList();
            groups.add(new Filtered(
                    filter == null ? null : RowFilter.compile(filter, memory),
                    Projector.compile(arguments, memory),
                    members));
        }
    }

    void feed(Batch batch, Target target) {
        for (Filtered group : groups) {
            Selection rows =
                    group.filter() == null ? batch.rows() : group.filter().select(batch.columns(), batch.rows());
            group.projector().project(batch.columns(), rows, arguments -> {
                int from = 0;
                for (int aggregate : group.members()) {
                    int to = from + specs.get(aggregate).arguments().size();
                    target.add(aggregate, Arrays.copyOfRange(arguments.columns(), from, to), arguments.rows());
                    from = to;
                }
                return true;
            });
        }
    }
}
