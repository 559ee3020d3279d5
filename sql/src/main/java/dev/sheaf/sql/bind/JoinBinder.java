package dev.sheaf.sql.bind;

import dev.sheaf.error.SqlState;
import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.exec.name.Suggestions;
import dev.sheaf.logical.builder.JoinForm;
import dev.sheaf.logical.builder.Predicates;
import dev.sheaf.logical.builder.Projection;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.sql.parser.SqlParser.JoinContext;
import dev.sheaf.sql.parser.SqlParser.JoinTypeContext;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Joins two bound sides, and works out which names the result has. */
final class JoinBinder {
    private record Pair(Namespace.Entry left, Namespace.Entry right) {}

    private final Binding binding;
    private final JoinForm form;
    private final boolean isAsOf;

    /** A RIGHT SEMI or RIGHT ANTI JOIN is a left one with its sides exchanged. */
    private final boolean isMirrored;

    private final FromItem left;
    private final Correlation leftRow;
    private final FromItem right;

    JoinBinder(JoinForm form, FromItem left, Correlation leftRow, FromItem right) {
        this(form, null, left, leftRow, right);
    }

    JoinBinder(JoinContext syntax, FromItem left, Correlation leftRow, FromItem right) {
        this(form(syntax.joinType()), syntax, left, leftRow, right);
    }

    private JoinBinder(
            JoinForm form, @Nullable JoinContext syntax, FromItem left, Correlation leftRow, FromItem right) {
        this.binding = leftRow.scope().binding();
        this.form = form;
        this.isAsOf = syntax != null && syntax.ASOF() != null;
        this.isMirrored =
                syntax != null && form.keepsOnlyLeft() && syntax.joinType().RIGHT() != null;
        this.left = left;
        this.leftRow = leftRow;
        this.right = right;
        if (leftRow.isUsed() && (isAsOf || isMirrored || (syntax != null && syntax.POSITIONAL() != null))) {
            throw Errors.unsupported("A LATERAL reference across an ASOF, POSITIONAL, RIGHT SEMI or RIGHT ANTI JOIN");
        }
        if (isAsOf && isMirrored) {
            throw Errors.unsupported("An ASOF RIGHT SEMI or ASOF RIGHT ANTI JOIN");
        }
    }

    /** A cross join has no type, and is an inner join. */
    private static JoinForm form(@Nullable JoinTypeContext syntax) {
        if (syntax == null || syntax.getChildCount() == 0 || syntax.INNER() != null) {
            return JoinForm.INNER;
        }
        if (syntax.SEMI() != null || syntax.ANTI() != null) {
            return syntax.SEMI() != null ? JoinForm.SEMI : JoinForm.ANTI;
        }
        return syntax.LEFT() != null ? JoinForm.LEFT : syntax.RIGHT() != null ? JoinForm.RIGHT : JoinForm.FULL;
    }

    FromItem on(Expr condition) {
        if (isMirrored) {
            return new FromItem(form.join(right.node(), left.node(), condition), right.namespace());
        }
        return new FromItem(
                node(condition),
                form.keepsOnlyLeft() ? left.namespace() : left.namespace().beside(right.namespace()));
    }

    /** Pairs the rows by their places, and pads the shorter side. */
    FromItem positional() {
        binding.limits().stack();
        NumberedRows first = NumberedRows.of(left.node());
        NumberedRows second = NumberedRows.of(right.node());
        PlanNode pairs = JoinForm.FULL.join(
                first.node(),
                second.node(),
                Exprs.compare(
                        Comparison.EQUAL, first.place().ref(), second.place().ref()));
        Projection projection = Projection.keeping(pairs.columns());
        Column place = projection.add("place", JoinForm.FULL.merge(first.place(), second.place()));
        return new FromItem(
                new NumberedRows(projection.over(pairs), place).sorted(),
                left.namespace().beside(right.namespace()));
    }

    /** Without a name in common it is a cross join. */
    FromItem natural() {
        return using(left.namespace().columnNames().stream()
                .map(name -> new Name(name, false))
                .filter(name -> !right.namespace().find(null, name).isEmpty())
                .toList());
    }

    /** Each pair of columns merges into one, and the merged columns come first. The last pair of an ASOF JOIN compares by {@code >=}. */
    FromItem using(List<Name> names) {
        var pairs = new LinkedHashSet<Pair>();
        for (Name name : names) {
            if (!pairs.add(new Pair(find(name, left, "left"), find(name, right, "right")))) {
                throw Errors.name("The column " + name + " is named twice in USING");
            }
        }
        FromItem joined = on(Exprs.and(pairs.stream()
                .map(pair -> Predicates.compare(
                        isAsOf && pair.equals(pairs.getLast()) ? Comparison.GREATER_OR_EQUAL : Comparison.EQUAL,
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
        if (isAsOf) {
            binding.limits().stack();
            return new AsOfJoin(form, left.node(), right.node(), binding.subtrees()).on(condition);
        }
        return leftRow.isUsed()
                ? form.lateralJoin(leftRow.id(), left.node(), right.node(), condition)
                : form.join(left.node(), right.node(), condition);
    }
}
