package dev.sheaf.sql.bind;

import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.exec.name.Suggestions;
import dev.sheaf.logical.builder.Choices;
import dev.sheaf.logical.builder.Predicates;
import dev.sheaf.logical.builder.Projection;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.JoinKind;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.sql.parser.SqlParser.JoinTypeContext;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Joins two bound sides, and works out which names the result has. */
final class JoinBinder {
    enum Type {
        INNER,
        LEFT,
        RIGHT,
        FULL,
        SEMI,
        ANTI;

        /** A cross join has no type, and is an inner join. */
        static Type of(@Nullable JoinTypeContext syntax) {
            if (syntax == null || syntax.getChildCount() == 0 || syntax.INNER() != null) {
                return INNER;
            }
            if (syntax.SEMI() != null || syntax.ANTI() != null) {
                return syntax.SEMI() != null ? SEMI : ANTI;
            }
            return syntax.LEFT() != null ? LEFT : syntax.RIGHT() != null ? RIGHT : FULL;
        }
    }

    private record Pair(Namespace.Entry left, Namespace.Entry right) {}

    private final Type type;
    private final Source left;
    private final Correlation leftRow;
    private final Source right;

    JoinBinder(Type type, Source left, Correlation leftRow, Source right) {
        this.type = type;
        this.left = left;
        this.leftRow = leftRow;
        this.right = right;
    }

    Source on(Expr condition) {
        return new Source(
                node(condition),
                keepsOnlyLeft() ? left.namespace() : left.namespace().beside(right.namespace()));
    }

    /** Without a name in common it is a cross join. */
    Source natural() {
        return using(left.namespace().columnNames().stream()
                .map(name -> new Name(name, false))
                .filter(name -> !right.namespace().find(null, name).isEmpty())
                .toList());
    }

    /** Each pair of columns merges into one, and the merged columns come first. */
    Source using(List<Name> names) {
        var pairs = new LinkedHashSet<Pair>();
        for (Name name : names) {
            if (!pairs.add(new Pair(find(name, left, "left"), find(name, right, "right")))) {
                throw Errors.name("The column " + name + " is named twice in USING");
            }
        }
        Source joined = on(Exprs.and(pairs.stream()
                .map(pair -> Predicates.compare(
                        Comparison.EQUAL,
                        pair.left().column().ref(),
                        pair.right().column().ref()))
                .toList()));
        if (keepsOnlyLeft()) {
            return joined;
        }
        Projection projection = Projection.keeping(joined.node().columns());
        var merged = new ArrayList<Namespace.Entry>();
        var others = new ArrayList<>(joined.namespace().columns());
        for (Pair pair : pairs) {
            String name = pair.left().name();
            merged.add(new Namespace.Entry("", name, projection.columnFor(name, merge(pair))));
            others.removeAll(List.of(pair.left(), pair.right()));
        }
        merged.addAll(others);
        return new Source(projection.over(joined.node()), joined.namespace().withColumns(merged));
    }

    /** The side that is never padded with NULL stands for both, so that {@code k} and {@code a.k} are one key. */
    private Expr merge(Pair pair) {
        Expr fromLeft = pair.left().column().ref();
        Expr fromRight = pair.right().column().ref();
        return switch (type) {
            case INNER, LEFT, SEMI, ANTI -> fromLeft;
            case RIGHT -> fromRight;
            case FULL -> Choices.coalesce(List.of(fromLeft, fromRight));
        };
    }

    private static Namespace.Entry find(Name name, Source side, String sideName) {
        List<Namespace.Entry> matching = side.namespace().find(null, name);
        if (matching.size() > 1) {
            throw Namespace.ambiguous(name, matching);
        }
        if (matching.isEmpty()) {
            throw Errors.name("Unknown column " + name + " on the " + sideName + " side of USING"
                    + Suggestions.hint(name.text(), side.namespace().columnNames()));
        }
        return matching.getFirst();
    }

    private boolean keepsOnlyLeft() {
        return type == Type.SEMI || type == Type.ANTI;
    }

    private PlanNode node(Expr condition) {
        JoinKind kind = switch (type) {
            case INNER -> JoinKind.Plain.INNER;
            case LEFT, RIGHT -> JoinKind.Plain.LEFT;
            case FULL -> JoinKind.Plain.FULL;
            case SEMI -> JoinKind.Plain.SEMI;
            case ANTI -> JoinKind.Plain.ANTI;
        };
        if (!leftRow.isUsed()) {
            return type == Type.RIGHT
                    ? new PlanNode.Join(kind, right.node(), left.node(), condition)
                    : new PlanNode.Join(kind, left.node(), right.node(), condition);
        }
        if (type == Type.RIGHT || type == Type.FULL) {
            throw Errors.invalid("A LATERAL reference cannot reach across a " + type + " JOIN");
        }
        return new PlanNode.DependentJoin(kind, leftRow.id(), left.node(), right.node(), condition);
    }
}
