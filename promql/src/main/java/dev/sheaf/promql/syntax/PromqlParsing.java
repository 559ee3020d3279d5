package dev.sheaf.promql.syntax;

import dev.sheaf.error.SheafException;
import dev.sheaf.exec.limit.DeepStack;
import java.util.List;
import org.antlr.v4.runtime.BailErrorStrategy;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.atn.PredictionMode;
import org.antlr.v4.runtime.misc.ParseCancellationException;

/** Runs the generated parser, within limits that keep it from exhausting the stack. */
public final class PromqlParsing {
    public static final int MAX_LENGTH = 100_000;
    private static final int MAX_SHOWN_LENGTH = 40;
    private static final int STACK_LEVELS_PER_PARENTHESIS = 2;

    private PromqlParsing() {}

    public static PromqlTree parse(String text) {
        if (text.length() > MAX_LENGTH) {
            throw PromqlErrors.tooLarge(MAX_LENGTH + " characters");
        }
        var lexer = new PromqlLexer(CharStreams.fromString(text));
        lexer.removeErrorListeners();
        var tokens = new CommonTokenStream(lexer);
        tokens.fill();
        checkDepth(tokens.getTokens());
        var parser = new PromqlParser(tokens);
        parser.removeErrorListeners();
        parser.setErrorHandler(new BailErrorStrategy());
        parser.getInterpreter().setPredictionMode(PredictionMode.SLL);
        try {
            return new TreeBuilder().expression(parser.query().expression());
        } catch (ParseCancellationException failure) {
            throw unexpected(
                    failure.getCause() instanceof RecognitionException cause
                            ? cause.getOffendingToken()
                            : parser.getCurrentToken());
        }
    }

    private static void checkDepth(List<Token> tokens) {
        int depth = 0;
        for (Token token : tokens) {
            if (token.getType() == PromqlLexer.CLOSE) {
                depth = Math.max(0, depth - 1);
            } else if (token.getType() == PromqlLexer.OPEN && ++depth > PromqlTree.MAX_DEPTH) {
                throw PromqlErrors.tooDeep();
            }
            DeepStack.require(STACK_LEVELS_PER_PARENTHESIS * depth);
        }
    }

    private static SheafException unexpected(Token token) {
        if (token.getType() == Token.EOF) {
            return PromqlErrors.syntax(token, "unexpected end of the query");
        }
        String text = token.getText();
        if (token.getType() == PromqlLexer.UNEXPECTED && "\"'`".contains(text)) {
            return PromqlErrors.syntax(token, "a string is not closed");
        }
        String shown = "'" + text.substring(0, Math.min(text.length(), MAX_SHOWN_LENGTH)) + "'";
        return PromqlErrors.syntax(
                token,
                token.getType() == PromqlLexer.BAD_DURATION
                        ? shown + " is not a duration, such as 90s or 1h30m"
                        : "unexpected " + shown);
    }
}
