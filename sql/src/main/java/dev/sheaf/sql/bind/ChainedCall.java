package dev.sheaf.sql.bind;

import dev.sheaf.logical.plan.Expr;
import dev.sheaf.sql.parser.SqlParser.CallContext;
import dev.sheaf.sql.parser.SqlParser.ColumnNameContext;
import dev.sheaf.sql.parser.SqlParser.ExpressionContext;
import dev.sheaf.sql.parser.SqlParser.ExpressionsContext;
import dev.sheaf.sql.parser.SqlParser.SelectionContext;
import dev.sheaf.sql.parser.SqlParser.SelectorContext;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.tree.ParseTree;
import org.jspecify.annotations.Nullable;

/**
 * A call that follows a dot. {@code x.f(y)} is {@code f(x, y)}, unless {@code x} is no column but a schema. It is bound
 * from a parse tree of that form, which borrows the nodes of the written one and leaves them unchanged.
 *
 * @param length how many of the selection's selectors belong to it. The last of those is the call.
 */
record ChainedCall(SelectionContext selection, int length) {
    /** How many selectors there are up to the last that calls a function. */
    static int lengthOf(List<SelectorContext> selectors) {
        int length = selectors.size();
        while (length > 0
                && selectors.get(length - 1).call() == null
                && selectors.get(length - 1).OPEN() == null) {
            length--;
        }
        return length;
    }

    Expr bind(Scope scope) {
        SelectorContext last = selection.selector(length - 1);
        List<ParseTree> written =
                last.call() != null ? last.call().children : last.children.subList(1, last.getChildCount());
        CallContext call = node(CallContext::new, written);
        String schema = schema(scope);
        return schema != null
                ? new CallBinder(scope).bind(call, schema)
                : new CallBinder(scope).bind(withReceiver(call));
    }

    private @Nullable String schema(Scope scope) {
        if (length > 1 || !(selection.primary() instanceof ColumnNameContext column)) {
            return null;
        }
        List<Name> parts = Name.partsOf(column.qualifiedName());
        boolean isColumn = new ColumnResolver(scope).find(null, parts.getFirst()) != null;
        return isColumn ? null : new TableNames(scope.binding()).schemaOfFunction(parts);
    }

    private CallContext withReceiver(CallContext call) {
        var receiver = node(SelectionContext::new, selection.children.subList(0, length));
        var arguments = new ArrayList<ParseTree>(List.of(node(ExpressionContext::new, List.of(receiver))));
        arguments.addAll(CallBinder.arguments(call));
        var children = new ArrayList<>(call.children);
        children.remove(call.expressions());
        children.add(2, node(ExpressionsContext::new, arguments));
        return node(CallContext::new, children);
    }

    private <T extends ParserRuleContext> T node(
            BiFunction<ParserRuleContext, Integer, T> rule, List<ParseTree> children) {
        T node = rule.apply(selection, selection.invokingState);
        node.children = children;
        node.start = children.getFirst() instanceof ParserRuleContext first
                ? first.start
                : (Token) children.getFirst().getPayload();
        node.stop = children.getLast() instanceof ParserRuleContext last
                ? last.stop
                : (Token) children.getLast().getPayload();
        return node;
    }
}
