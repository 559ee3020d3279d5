package dev.sheaf.sql.bind;

import dev.sheaf.error.SqlState;
import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.exec.name.Suggestions;
import dev.sheaf.logical.builder.JoinForm;
import dev.sheaf.logical.builder.Predicates;
import dev.sheaf.logical.builder.Projection;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.sql.parser.SqlParser.JoinTypeContext;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Joins two bound sides, and works out which names the result has. */
final class JoinBinder {
    private record Pair(Namespace.Entry left, Namespace.Entry right) {}

    private final JoinForm form;
    private final FromItem left;
    private final Correlation leftRow;
    private final FromItem right;

    JoinBinder(JoinForm form, FromItem left, Correlation leftRow, FromItem right) {
        this.form = form;
        this.left = left;
        this.leftRow = leftRow;
        this.right = right;
    }

    /** A cross join has no type, and is an inner join. */
    static JoinForm form(@Nullable JoinTypeContext syntax) {
        if (syntax == null || syntax.getChildCount() == 0 || syntax.INNER() != null) {
            return JoinForm.INNER;
        }
        if (syntax.SEMI() != null || syntax.ANTI() != null) {
            if (syntax.RIGHT() != null) {
                throw Errors.unsupported(syntax.SEMI() != null ? "RIGHT SEMI JOIN" : "RIGHT ANTI JOIN");
            }
            return syntax.SEMI() != null ? JoinForm.SEMI : JoinForm.ANTI;
        }
        return syntax.LEFT() != null ? JoinForm.LEFT : syntax.RIGHT() != null ? JoinForm.RIGHT : JoinForm.FULL;
    }

    FromItem on(Expr condition) {
        return new FromItem(
                node(condition),
                form.keepsOnlyLeft() ? left.namespace() : left.namespace().beside(right.namespace()));
    }

    /** Without a name in common it is a cross join. */
    FromItem natural() {
        return using(left.namespace().columnNames().stream()
                .map(name -> new Name(name, false))
                .filter(name -> !right.namespace().find(null, name).isEmpty())
                .toList());
    }

    /** Each pair of columns merges into one, and the merged columns come first. */
    FromItem using(List<Name> names) {
        var pairs = new LinkedHashSet<Pair>();
        for (Name name : names) {
            if (!pairs.add(new Pair(find(name, left, "left"), find(name, right, "right")))) {
                throw Errors.name("The column " + name + " is named twice in USING");
            }
        }
        FromItem joined = on(Exprs.and(pairs.stream()
                .map(pair -> Predicates.compare(
                        Comparison.EQUAL,
                        pair.left().column().ref(),
                        pair.right().column().ref()))
                .toList()));
        if (form.keepsOnlyLeft()) {
            return joined;
        }
        Projection projection = Projection.keeping(joined.node().columns());
        var merged = new ArrayList<Namespace.Entry>();
        var paired = new HashSet<Namespace.Entry>();
        for (Pair pair : pairs) {
            String name = pair.left().name();
            merged.add(new Namespace.Entry(
                    "",
                    name,
                    projection.columnFor(
                            name, form.merge(pair.left().column(), pair.right().column()))));
            paired.add(pair.left());
            paired.add(pair.right());
        }
        joined.namespace().columns().stream()
                .filter(each -> !paired.contains(each))
                .forEach(merged::add);
        return new FromItem(projection.over(joined.node()), joined.namespace().withColumns(merged));
    }

    private static Namespace.Entry find(Name name, FromItem side, String sideName) {
        List<Namespace.Entry> matching = side.namespace().find(null, name);
        if (matching.size() > 1) {
            throw Namespace.ambiguous(name, matching);
        }
        if (matching.isEmpty()) {
            throw Errors.name(
                    SqlState.UNKNOWN_COLUMN,
                    "Unknown column " + name + " on the " + sideName + " side of USING"
                            + Suggestions.hint(name.text(), side.namespace().columnNames()));
        }
        return matching.getFirst();
    }

    private PlanNode node(Expr condition) {
        return leftRow.isUsed()
                ? form.lateralJoin(leftRow.id(), left.node(), right.node(), condition)
                : form.join(left.node(), right.node(), condition);
    }
}
