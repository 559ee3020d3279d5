package dev.sheaf.sql.bind;

import dev.sheaf.exec.function.WindowFrame;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.logical.builder.WindowFrames;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.sql.parser.SqlParser.FrameBoundContext;
import dev.sheaf.sql.parser.SqlParser.FrameContext;
import dev.sheaf.sql.parser.SqlParser.NamedWindowContext;
import dev.sheaf.sql.parser.SqlParser.WindowContext;
import java.util.List;
import java.util.Locale;

/** What follows OVER, with the named windows that it builds on filled in. */
record WindowDefinition(List<Expr> partitionBy, List<Ordering> orderBy, WindowFrame frame) {

    static WindowDefinition bind(WindowContext syntax, List<NamedWindowContext> visible, Scope scope) {
        var expressions = new ExpressionBinder(scope);
        List<Expr> partitionBy = syntax.expressions() == null
                ? List.of()
                : expressions.bindAll(syntax.expressions().expression());
        List<Ordering> orderBy = syntax.sortKey().stream()
                .map(key -> Ordering.bind(key, expressions))
                .toList();
        var own = new WindowDefinition(partitionBy, orderBy, WindowFrame.DEFAULT);
        WindowDefinition keys = syntax.identifier() == null ? own : own.extending(syntax, visible, scope);
        return syntax.frame() == null ? keys : keys.framed(syntax.frame(), scope.in(Clause.FRAME));
    }

    /** A named window sees only those before it, which rules out cycles. */
    static WindowDefinition lookUp(Name name, List<NamedWindowContext> visible, Scope scope) {
        List<NamedWindowContext> matching = name.select(visible, WindowDefinition::nameOf);
        if (matching.isEmpty()) {
            throw Errors.unknown(
                    "window",
                    name.text(),
                    visible.stream().map(WindowDefinition::nameOf).toList());
        }
        NamedWindowContext window = matching.getFirst();
        List<NamedWindowContext> earlier = List.copyOf(visible.subList(0, visible.indexOf(window)));
        return scope.binding().limits().nested(1, () -> bind(window.window(), earlier, scope));
    }

    static String nameOf(NamedWindowContext window) {
        return Name.of(window).text();
    }

    private WindowDefinition extending(WindowContext syntax, List<NamedWindowContext> visible, Scope scope) {
        Name name = Name.of(syntax.identifier());
        WindowDefinition base = lookUp(name, visible, scope);
        if (!partitionBy.isEmpty() || (!orderBy.isEmpty() && !base.orderBy.isEmpty())) {
            throw Errors.invalid("A window cannot override the PARTITION BY or ORDER BY of " + name);
        }
        if (!base.frame.equals(WindowFrame.DEFAULT) && (syntax.frame() != null || !orderBy.isEmpty())) {
            throw Errors.invalid("A window cannot extend " + name + ", which has a frame");
        }
        return new WindowDefinition(base.partitionBy, orderBy.isEmpty() ? base.orderBy : orderBy, base.frame);
    }

    private WindowDefinition framed(FrameContext syntax, Scope scope) {
        WindowFrame.Unit unit =
                WindowFrame.Unit.valueOf(syntax.getStart().getText().toUpperCase(Locale.ROOT));
        WindowFrame.Bound start = bound(syntax.frameBound(0), false, scope);
        WindowFrame.Bound end =
                syntax.BETWEEN() == null ? new WindowFrame.Current() : bound(syntax.frameBound(1), true, scope);
        List<DataType> keys = orderBy.stream().map(key -> key.value().type()).toList();
        return new WindowDefinition(
                partitionBy, orderBy, WindowFrames.resolve(new WindowFrame(unit, start, end, exclusion(syntax)), keys));
    }

    private static WindowFrame.Bound bound(FrameBoundContext syntax, boolean isEnd, Scope scope) {
        boolean preceding = syntax.PRECEDING() != null;
        if (syntax.operation() != null) {
            return new WindowFrame.Offset(scope.evaluate(syntax.operation()), preceding);
        }
        if (syntax.CURRENT() != null) {
            return new WindowFrame.Current();
        }
        if (preceding == isEnd) {
            throw Errors.invalid(
                    "A window frame cannot " + (isEnd ? "end at UNBOUNDED PRECEDING" : "start at UNBOUNDED FOLLOWING"));
        }
        return new WindowFrame.Unbounded();
    }

    private static WindowFrame.Exclusion exclusion(FrameContext syntax) {
        if (syntax.CURRENT() != null) {
            return WindowFrame.Exclusion.CURRENT_ROW;
        }
        if (syntax.GROUP() != null) {
            return WindowFrame.Exclusion.GROUP;
        }
        return syntax.TIES() != null ? WindowFrame.Exclusion.TIES : WindowFrame.Exclusion.NO_OTHERS;
    }
}
