package dev.sheaf.sql.parser;

import java.util.List;
import java.util.Set;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.WritableToken;

/**
 * Gives two words of an INSERT, an UPDATE, a DELETE or a MERGE token types of their own.
 *
 * <ul>
 *   <li>The WITH before it. Otherwise the parser would have to look past every WITH clause to learn which kind of statement
 *       it is in, which would double the cost of long queries.
 *   <li>RETURNING before a parenthesis, which would otherwise read as a table's alias with the names of its columns.
 * </ul>
 */
final class ChangeTokens {
    private static final Set<Integer> VERBS = Set.of(SqlLexer.INSERT, SqlLexer.UPDATE, SqlLexer.DELETE, SqlLexer.MERGE);
    private static final Set<Integer> BEFORE_STATEMENT =
            Set.of(SqlLexer.SEMICOLON, SqlLexer.EXPLAIN, SqlLexer.ANALYZE, SqlLexer.AS);
    private static final Set<Integer> BEFORE_NAME = Set.of(SqlLexer.INTO, SqlLexer.DOT, SqlLexer.AS);

    private ChangeTokens() {}

    /** {@code tokens} end with EOF. */
    static void mark(List<Token> tokens) {
        Token with = null;
        boolean isChange = false;
        int depth = 0;
        for (int i = 0; i < tokens.size() - 1; i++) {
            Token token = tokens.get(i);
            int type = token.getType();
            depth += type == SqlLexer.OPEN ? 1 : type == SqlLexer.CLOSE ? -1 : 0;
            if (depth > 0) {
                continue;
            }
            int previous = i == 0 ? SqlLexer.SEMICOLON : tokens.get(i - 1).getType();
            int next = tokens.get(i + 1).getType();
            if (type == SqlLexer.SEMICOLON) {
                with = null;
                isChange = false;
            } else if (type == SqlLexer.WITH && BEFORE_STATEMENT.contains(previous)) {
                with = token;
            } else if (type == SqlLexer.CLOSE && with != null && next != SqlLexer.COMMA && next != SqlLexer.AS) {
                if (VERBS.contains(next)) {
                    ((WritableToken) with).setType(SqlLexer.WITH_BEFORE_CHANGE);
                    isChange = true;
                }
                with = null;
            } else if (VERBS.contains(type) && BEFORE_STATEMENT.contains(previous)) {
                isChange = true;
            } else if (isChange
                    && type == SqlLexer.RETURNING
                    && next == SqlLexer.OPEN
                    && !BEFORE_NAME.contains(previous)) {
                ((WritableToken) token).setType(SqlLexer.RETURNING_BEFORE_LIST);
            }
        }
    }
}
