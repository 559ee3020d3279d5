package dev.sheaf.sql;

import dev.sheaf.exec.type.Scalar;
import dev.sheaf.sql.bind.GeneratedKeys;
import dev.sheaf.sql.bind.Pragmas;
import dev.sheaf.sql.parser.SqlParser.CallStatementContext;
import dev.sheaf.sql.parser.SqlParser.CreateSecretContext;
import dev.sheaf.sql.parser.SqlParser.ListingStatementContext;
import dev.sheaf.sql.parser.SqlParser.PragmaContext;
import dev.sheaf.sql.parser.SqlParser.QueryStatementContext;
import dev.sheaf.sql.parser.SqlParser.StatementContext;
import dev.sheaf.sql.parser.Syntax;
import java.util.List;
import java.util.Map;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/** A parsed statement. It is immutable, and can be bound any number of times. */
public final class SqlStatement {
    private final StatementContext syntax;
    private final Map<Token, Scalar> parameters;
    private final @Nullable List<Object> keyColumns;

    SqlStatement(StatementContext syntax, Map<Token, Scalar> parameters) {
        this(syntax, parameters, null);
    }

    private SqlStatement(StatementContext syntax, Map<Token, Scalar> parameters, @Nullable List<Object> keyColumns) {
        this.keyColumns = keyColumns;
        this.syntax = syntax;
        this.parameters = parameters;
    }

    Map<Token, Scalar> parameters() {
        return parameters;
    }

    /** See {@link GeneratedKeys#add}. */
    public SqlStatement returning(List<Object> columns) {
        return new SqlStatement(syntax, parameters, columns);
    }

    @Nullable
    List<Object> keyColumns() {
        return keyColumns;
    }

    StatementContext syntax() {
        return syntax;
    }

    /** The statement as it was written, without its semicolon, and without what a secret holds. */
    public String text() {
        return syntax instanceof CreateSecretContext ? "CREATE SECRET (...)" : Syntax.source(syntax);
    }

    /** Whether it binds to a {@link Statement.Query}, as SHOW and DESCRIBE do. EXPLAIN does not. */
    public boolean isQuery() {
        return syntax instanceof QueryStatementContext
                || syntax instanceof ListingStatementContext
                || syntax instanceof CallStatementContext
                || (syntax instanceof PragmaContext pragma && Pragmas.givesRows(pragma));
    }

    @Override
    public String toString() {
        return text();
    }
}
