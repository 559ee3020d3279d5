package dev.sheaf.substrait.write;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.logical.plan.CorrelationId;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.substrait.wire.NewerField;
import io.substrait.proto.Expression.FieldReference;
import io.substrait.proto.Expression.FieldReference.OuterReference;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The subqueries and lateral joins around what is being written, which give outer references their addresses. */
final class Scopes {
    /** For each binder outside a subtree that it refers to, how many scopes lie between that and the subtree. */
    record Reach(Map<CorrelationId, Integer> distances) {}

    /** @param lateralAnchor that of a lateral join, or 0 for a subquery, whose inputs carry the anchors */
    private record Scope(CorrelationId correlation, List<Input> row, int lateralAnchor) {}

    private record OpenSubtree(int depth, Reach reach) {}

    private final boolean stepsOut;
    private final List<Scope> scopes = new ArrayList<>();
    private final List<OpenSubtree> subtrees = new ArrayList<>();
    private int anchors;

    Scopes(boolean stepsOut) {
        this.stepsOut = stepsOut;
    }

    boolean isForOlderConsumers() {
        return stepsOut;
    }

    void enterSubquery(CorrelationId correlation, List<Input> row) {
        scopes.add(new Scope(correlation, row, 0));
    }

    /** Returns the join's anchor. */
    int enterLateralJoin(CorrelationId correlation, Input left) {
        if (stepsOut) {
            throw new SheafException(
                    ErrorKind.UNSUPPORTED,
                    "A lateral join cannot be written with steps_out: lateral_join binds its left row by rel_anchor");
        }
        scopes.add(new Scope(correlation, List.of(left), ++anchors));
        return anchors;
    }

    void leave() {
        scopes.removeLast();
    }

    void enterSubtree() {
        subtrees.add(new OpenSubtree(scopes.size(), new Reach(new LinkedHashMap<>())));
    }

    Reach leaveSubtree() {
        return subtrees.removeLast().reach();
    }

    /** Notes one more reader of a written subtree, whose counted steps must hold for this reader too. */
    void readAgain(String subtree, Reach reach) {
        reach.distances().forEach((correlation, distance) -> {
            int now = scopes.size() - use(correlation);
            if (stepsOut && now != distance) {
                throw new SheafException(
                        ErrorKind.UNSUPPORTED,
                        "steps_out would be ambiguous: the readers of the shared subtree " + subtree + " lie "
                                + distance + " and " + now
                                + " subqueries below the row that it refers to. Write outer references by anchor");
            }
        });
    }

    FieldReference.Builder reference(Expr.OuterRef outer) {
        int position = use(outer.correlation());
        Scope scope = scopes.get(position);
        OuterReference.Builder root = OuterReference.newBuilder();
        if (stepsOut) {
            return ExpressionWriter.field(scope.row(), outer.column())
                    .setOuterReference(root.setStepsOut(scopes.size() - position));
        }
        Input input = scope.row().stream()
                .filter(each -> each.columns().contains(outer.column()))
                .findFirst()
                .orElseThrow();
        NewerField.REL_REFERENCE.set(
                root, scope.lateralAnchor() == 0 ? input.anchor(() -> ++anchors) : scope.lateralAnchor());
        return ExpressionWriter.field(List.of(input), outer.column()).setOuterReference(root);
    }

    /** The binder's position among the scopes. Each open subtree within it learns that it reaches that far. */
    private int use(CorrelationId correlation) {
        int position = scopes.stream().map(Scope::correlation).toList().lastIndexOf(correlation);
        if (position < 0) {
            throw new IllegalStateException("An outer reference lies outside its binder");
        }
        for (OpenSubtree subtree : subtrees) {
            if (subtree.depth() > position) {
                subtree.reach().distances().put(correlation, subtree.depth() - position);
            }
        }
        return position;
    }
}
