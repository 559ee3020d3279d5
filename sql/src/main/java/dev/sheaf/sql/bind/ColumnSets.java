package dev.sheaf.sql.bind;

import dev.sheaf.logical.plan.Expr;
import dev.sheaf.sql.parser.SqlLexer;
import dev.sheaf.sql.parser.SqlParser.ColumnsContext;
import dev.sheaf.sql.parser.SqlParser.ExpressionContext;
import dev.sheaf.sql.parser.Syntax;
import java.util.List;
import org.antlr.v4.runtime.ParserRuleContext;

/** Binds {@code COLUMNS(...)}. */
final class ColumnSets {
    private ColumnSets() {}

    static Expr current(ColumnsContext syntax, Scope scope) {
        return unpack(syntax, scope).getFirst();
    }

    static boolean isUnpacked(ParserRuleContext argument) {
        return argument instanceof ExpressionContext
                && argument.start.getType() == SqlLexer.STAR
                && Syntax.unwrap(argument) instanceof ColumnsContext;
    }

    static List<Expr> unpack(ParserRuleContext argument, Scope scope) {
        var refusal = Errors.unsupported("COLUMNS");
        throw refusal;
    }
}
