package dev.sheaf.substrait.read;

import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.CorrelationId;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.substrait.wire.NewerField;
import dev.sheaf.substrait.wire.PlanErrors;
import io.substrait.proto.Expression.FieldReference.OuterReference;
import io.substrait.proto.Rel;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The rows that the subqueries and lateral joins around a relation lend to it, as a chain from the innermost.
 *
 * <p>An anchor names a relation's output, so in {@code Filter(Read, EXISTS(q))} it is on the Read. An anchor on the
 * relation that encloses the reference, as a lateral join's is, names the row that this relation lends.
 */
sealed interface EnclosingRows {
    sealed interface Address {}

    record ByAnchor(long anchor, int field) implements Address {}

    record BySteps(int steps, boolean countsLateralJoins, int field) implements Address {}

    /** {@code owner} is the relation that holds the subquery, or the lateral join. */
    record Target(Expr.OuterRef reference, Rel owner) {}

    @Nullable
    Target find(Address address);

    default Expr.OuterRef resolve(OuterReference reference, int field) {
        OptionalLong anchor = NewerField.REL_REFERENCE.get(reference);
        if (anchor.isPresent()) {
            Target target = find(new ByAnchor(anchor.getAsLong(), field));
            if (target == null) {
                throw PlanErrors.invalid(
                        "no row around an outer reference has field " + field + " of rel_anchor " + anchor.getAsLong());
            }
            return target.reference();
        }
        int steps = reference.getStepsOut();
        // The format counts only subqueries. A count that exceeds them can only mean to count lateral joins too.
        return Stream.of(false, true)
                .flatMap(lateral -> Stream.ofNullable(find(new BySteps(steps, lateral, field))))
                .findFirst()
                .orElseThrow(() -> PlanErrors.invalid("an outer reference has steps_out "
                        + Integer.toUnsignedString(steps) + ", and no enclosing query is that many steps out"))
                .reference();
    }

    record None() implements EnclosingRows {
        @Override
        public @Nullable Target find(Address address) {
            return null;
        }
    }

    record Lent(EnclosingRows outer, Anchors anchors, Rel owner, boolean isLateral, CorrelationId id, List<Column> row)
            implements EnclosingRows {
        @Override
        public @Nullable Target find(Address address) {
            return switch (address) {
                case ByAnchor(long anchor, int field) -> {
                    Column column =
                            anchor == Anchors.of(owner) ? InputRow.field(row, field) : anchors.find(anchor, field, row);
                    yield column == null ? outer.find(address) : target(column);
                }
                case BySteps steps when isLateral && !steps.countsLateralJoins() -> outer.find(address);
                case BySteps(int steps, boolean lateral, int field) ->
                    steps == 1
                            ? target(InputRow.field(row, field))
                            : outer.find(new BySteps(steps - 1, lateral, field));
            };
        }

        private Target target(Column column) {
            return new Target(new Expr.OuterRef(id, column), owner);
        }
    }

    /** The top of a shared subtree, which notes the references that leave it. */
    record Boundary(EnclosingRows outer, Map<Address, Target> crossings) implements EnclosingRows {
        @Override
        public @Nullable Target find(Address address) {
            Target target = outer.find(address);
            if (target != null) {
                crossings.put(address, target);
            }
            return target;
        }
    }
}
