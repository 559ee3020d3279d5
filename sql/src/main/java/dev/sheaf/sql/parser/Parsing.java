package dev.sheaf.sql.parser;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.sql.parser.SqlParser.ExpressionContext;
import dev.sheaf.sql.parser.SqlParser.QueryContext;
import dev.sheaf.sql.parser.SqlParser.QueryStatementContext;
import dev.sheaf.sql.parser.SqlParser.ScriptContext;
import dev.sheaf.sql.parser.SqlParser.StatementContext;
import dev.sheaf.sql.parser.SqlParser.TypeContext;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.antlr.v4.runtime.BailErrorStrategy;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.atn.PredictionMode;
import org.antlr.v4.runtime.misc.ParseCancellationException;

/** Runs the generated parser: with fast SLL prediction first, and with full LL only for text that SLL rejects. */
public final class Parsing {
    /** How deep parentheses and CASE may nest. The grammar recurses nowhere else, so this bounds the stack. */
    public static final int MAX_BRACKET_DEPTH = 200;

    private static final Set<Integer> OPENING = Set.of(SqlLexer.OPEN, SqlLexer.OPEN_BRACKET, SqlLexer.OPEN_BRACE);
    private static final Set<Integer> CLOSING = Set.of(SqlLexer.CLOSE, SqlLexer.CLOSE_BRACKET, SqlLexer.CLOSE_BRACE);

    private Parsing() {}

    public static ScriptContext script(String text) {
        return parse(text, SqlParser::script);
    }

    public static ExpressionContext expression(String text) {
        return parse(text, SqlParser::loneExpression).expression();
    }

    public static TypeContext type(String text) {
        return parse(text, SqlParser::loneType).type();
    }

    private static <T> T parse(String text, Function<SqlParser, T> rule) {
        CommonTokenStream tokens = tokenize(text);
        checkBracketDepth(tokens.getTokens());
        try {
            return rule.apply(parser(tokens, PredictionMode.SLL));
        } catch (ParseCancellationException _) {
            return parseOrExplain(tokens, rule);
        }
    }

    /** Parses text that must be exactly one query, as a view's is. */
    public static QueryContext query(String text) {
        List<StatementContext> statements = script(text).statement();
        if (statements.size() == 1 && statements.getFirst() instanceof QueryStatementContext statement) {
            return statement.query();
        }
        throw new SheafException(ErrorKind.INVALID, "Expected a single query, but got: " + text);
    }

    private static CommonTokenStream tokenize(String text) {
        var lexer = new SqlLexer(CharStreams.fromString(text));
        lexer.removeErrorListeners();
        var tokens = new CommonTokenStream(lexer);
        tokens.fill();
        if (lexer._mode != SqlLexer.DEFAULT_MODE) {
            throw SyntaxErrors.at(tokens.getTokens().getLast(), "a /* comment is not closed");
        }
        return tokens;
    }

    private static void checkBracketDepth(List<Token> tokens) {
        int depth = 0;
        boolean isLabel = false;
        for (Token token : tokens) {
            int type = token.getType();
            if (OPENING.contains(type) || (type == SqlLexer.CASE && !isLabel)) {
                depth++;
            } else if (CLOSING.contains(type) || (type == SqlLexer.END && !isLabel)) {
                depth = Math.max(0, depth - 1);
            }
            if (depth > MAX_BRACKET_DEPTH) {
                throw new SheafException(
                        ErrorKind.RESOURCE,
                        "The statement is nested too deeply: the limit is " + MAX_BRACKET_DEPTH
                                + " levels of parentheses and CASE");
            }
            isLabel = type == SqlLexer.DOT || type == SqlLexer.AS;
        }
    }

    private static <T> T parseOrExplain(CommonTokenStream tokens, Function<SqlParser, T> rule) {
        try {
            return rule.apply(parser(tokens, PredictionMode.LL));
        } catch (ParseCancellationException failure) {
            if (failure.getCause() instanceof RecognitionException cause) {
                throw SyntaxErrors.explain(tokens.getTokens(), cause);
            }
            throw failure;
        }
    }

    private static SqlParser parser(CommonTokenStream tokens, PredictionMode mode) {
        tokens.seek(0);
        var parser = new SqlParser(tokens);
        parser.removeErrorListeners();
        parser.setErrorHandler(new BailErrorStrategy());
        parser.getInterpreter().setPredictionMode(mode);
        return parser;
    }
}
