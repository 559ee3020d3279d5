package dev.sheaf.substrait.read;

import dev.sheaf.logical.plan.Column;
import dev.sheaf.substrait.wire.Messages;
import dev.sheaf.substrait.wire.NewerField;
import dev.sheaf.substrait.wire.PlanErrors;
import io.substrait.proto.Rel;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The output rows of the anchored relations read so far. The top of a shared subtree has one for each reader. */
final class Anchors {
    private final Map<Long, List<List<Column>>> rows = new HashMap<>();

    /** 0 if it has none. */
    static long of(Rel rel) {
        return NewerField.REL_ANCHOR.get(Messages.common(rel)).orElse(0);
    }

    void define(Rel rel, List<Column> row) {
        long anchor = of(rel);
        if (anchor != 0) {
            rows.computeIfAbsent(anchor, _ -> new ArrayList<>()).add(row);
        }
    }

    /** The anchored relation's field, if it has reached {@code within} unchanged. */
    @Nullable
    Column find(long anchor, int field, List<Column> within) {
        List<Column> found = rows.getOrDefault(anchor, List.of()).stream()
                .filter(row -> field >= 0 && field < row.size())
                .map(row -> row.get(field))
                .filter(within::contains)
                .toList();
        if (found.size() > 1) {
            throw PlanErrors.invalid(
                    "rel_anchor " + anchor + " is ambiguous: one row holds its shared subtree more than once");
        }
        return found.isEmpty() ? null : found.getFirst();
    }
}
