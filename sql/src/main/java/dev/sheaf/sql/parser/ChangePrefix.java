package dev.sheaf.sql.parser;

import java.util.List;
import java.util.Set;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.WritableToken;

/**
 * Gives the WITH before an INSERT, an UPDATE, a DELETE or a MERGE a token type of its own. Otherwise the parser would have
 * to look past every WITH clause to learn which kind of statement it is in, which would double the cost of long queries.
 */
final class ChangePrefix {
    private static final Set<Integer> VERBS = Set.of(SqlLexer.INSERT, SqlLexer.UPDATE, SqlLexer.DELETE, SqlLexer.MERGE);
    private static final Set<Integer> BEFORE_STATEMENT =
            Set.of(SqlLexer.SEMICOLON, SqlLexer.EXPLAIN, SqlLexer.ANALYZE, SqlLexer.AS);

    private ChangePrefix() {}

    /** {@code tokens} end with EOF. */
    static void mark(List<Token> tokens) {
        Token with = null;
        int depth = 0;
        for (int i = 0; i < tokens.size() - 1; i++) {
            int type = tokens.get(i).getType();
            if (type == SqlLexer.OPEN) {
                depth++;
            } else if (type == SqlLexer.WITH && depth == 0 && mayStartStatement(tokens, i)) {
                with = tokens.get(i);
            } else if (type == SqlLexer.SEMICOLON) {
                with = null;
            } else if (type == SqlLexer.CLOSE && --depth == 0 && with != null) {
                int next = tokens.get(i + 1).getType();
                if (VERBS.contains(next)) {
                    ((WritableToken) with).setType(SqlLexer.WITH_BEFORE_CHANGE);
                }
                with = next == SqlLexer.COMMA || next == SqlLexer.AS ? with : null;
            }
        }
    }

    private static boolean mayStartStatement(List<Token> tokens, int position) {
        return position == 0
                || BEFORE_STATEMENT.contains(tokens.get(position - 1).getType());
    }
}
