package dev.sheaf.sql;

import dev.sheaf.exec.limit.DeepStack;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.sql.bind.LoneExpressionBinder;
import dev.sheaf.sql.parser.Parsing;
import dev.sheaf.sql.parser.SqlParser.ExpressionContext;

/** A parsed expression outside any statement. It is immutable, and can be bound any number of times. */
public final class SqlExpression {
    private final ExpressionContext syntax;

    private SqlExpression(ExpressionContext syntax) {
        this.syntax = syntax;
    }

    public static SqlExpression parse(String text) {
        return new SqlExpression(DeepStack.run(() -> Parsing.expression(text)));
    }

    /** The type that {@code text} names, as in a CAST. */
    public static DataType type(String text) {
        return DeepStack.run(() -> LoneExpressionBinder.type(Parsing.type(text)));
    }

    ExpressionContext syntax() {
        return syntax;
    }
}
