package dev.sheaf.sql;

import dev.sheaf.exec.limit.DeepStack;
import dev.sheaf.sql.parser.Parsing;
import dev.sheaf.sql.parser.SqlParser.StatementContext;
import java.util.List;
import java.util.Map;

/** SQL text, parsed into the statements between its semicolons, without the empty ones. Immutable. */
public final class SqlScript {
    private final List<StatementContext> statements;

    private SqlScript(List<StatementContext> statements) {
        this.statements = statements;
    }

    /** A syntax error anywhere fails the whole text. */
    public static SqlScript of(String text) {
        return new SqlScript(DeepStack.run(() -> Parsing.script(text)).statement());
    }

    public static List<SqlStatement> parse(String text) {
        return of(text).statements();
    }

    public List<SqlStatement> statements() {
        return statements.stream()
                .map(syntax -> new SqlStatement(syntax, Map.of()))
                .toList();
    }

    /** The script as one whose parameters can be given values. */
    public SqlTemplate template() {
        return DeepStack.run(() -> new SqlTemplate(statements));
    }
}
