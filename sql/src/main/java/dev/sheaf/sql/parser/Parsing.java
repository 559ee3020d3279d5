package dev.sheaf.sql.parser;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.sql.parser.SqlParser.ExpressionContext;
import dev.sheaf.sql.parser.SqlParser.MacroOverloadsContext;
import dev.sheaf.sql.parser.SqlParser.QueryContext;
import dev.sheaf.sql.parser.SqlParser.QueryStatementContext;
import dev.sheaf.sql.parser.SqlParser.ScriptContext;
import dev.sheaf.sql.parser.SqlParser.StatementContext;
import dev.sheaf.sql.parser.SqlParser.TypeContext;
import java.util.List;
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

    public static MacroOverloadsContext macro(String text) {
        return parse(text, SqlParser::loneMacro).macroOverloads();
    }

    private static <T> T parse(String text, Function<SqlParser, T> rule) {
        CommonTokenStream tokens = tokenize(text);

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
        throw new SheafException(
                ErrorKind.INVALID,
                "Expected a single query" + (SecretText.mayHoldSecret(text) ? "" : ", but got: " + text));
    }

    private static CommonTokenStream tokenize(String text) {
        var limits = new TextLimits(text);
        var lexer = new SqlLexer(CharStreams.fromString(text)) {
            @Override
            public void emit(Token token) {
                limits.count(token);
                Checkpoint.tick();
                super.emit(token);
            }
        };
        lexer.removeErrorListeners();
        var tokens = new CommonTokenStream(lexer) {
            @Override
            public void consume() {
                Checkpoint.tick();
                super.consume();
            }
        };
        tokens.fill();
        if (lexer._mode != SqlLexer.DEFAULT_MODE) {
            throw SyntaxErrors.at(tokens.getTokens().getLast(), "a /* comment is not closed");
        }
        ChangeTokens.mark(tokens.getTokens());
        LambdaArrows.mark(tokens.getTokens());
        return tokens;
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
        parser.setTrimParseTree(true);
        parser.setErrorHandler(new BailErrorStrategy());
        parser.getInterpreter().setPredictionMode(mode);
        return parser;
    }
}
