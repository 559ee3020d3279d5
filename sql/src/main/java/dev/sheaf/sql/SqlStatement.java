package dev.sheaf.sql;

import dev.sheaf.sql.parser.SqlParser.QueryStatementContext;
import dev.sheaf.sql.parser.SqlParser.StatementContext;
import dev.sheaf.sql.parser.Syntax;

/** A parsed statement. It is immutable, and can be bound any number of times. */
public final class SqlStatement {
    private final StatementContext syntax;

    SqlStatement(StatementContext syntax) {
        this.syntax = syntax;
    }

    StatementContext syntax() {
        return syntax;
    }

    /** The statement as it was written, without its semicolon. */
    public String text() {
        return Syntax.source(syntax);
    }

    /** Whether it binds to a {@link Statement.Query}. EXPLAIN does not. */
    public boolean isQuery() {
        return syntax instanceof QueryStatementContext;
    }

    @Override
    public String toString() {
        return text();
    }
}
