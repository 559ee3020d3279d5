package dev.sheaf.cli.editor;

import dev.sheaf.sql.parser.SqlLexer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.Token;

/**
 * Text that is still being typed, as the engine's own lexer reads it.
 *
 * @param tokens in order; space and comments lie between them
 * @param isOpen whether the text ends inside a string, a quoted name or a block comment
 */
record SqlTokens(List<Span> tokens, boolean isOpen) {
    static final List<String> KEYWORDS = IntStream.rangeClosed(1, SqlLexer.VOCABULARY.getMaxTokenType())
            .filter(SqlTokens::isKeyword)
            .mapToObj(SqlLexer.VOCABULARY::getSymbolicName)
            .toList();

    private static final Pattern OPENING_QUOTE = Pattern.compile("'|\"(?!\")|\\$[^$\\s]*\\$");

    /** A token of {@link SqlLexer}, from and to positions in the Java string. */
    record Span(int type, int start, int end) {}

    static SqlTokens of(String text) {
        var lexer = new SqlLexer(CharStreams.fromString(text));
        lexer.removeErrorListeners();
        var tokens = new ArrayList<Span>();
        int end = 0;
        int codePoints = 0;
        for (Token token : lexer.getAllTokens()) {
            int start = text.offsetByCodePoints(end, token.getStartIndex() - codePoints);
            if (token.getType() == SqlLexer.UNRECOGNIZED
                    && OPENING_QUOTE.matcher(text).region(start, text.length()).lookingAt()) {
                tokens.add(new Span(SqlLexer.STRING, start, text.length()));
                return new SqlTokens(tokens, true);
            }
            end = start + token.getText().length();
            codePoints = token.getStopIndex() + 1;
            tokens.add(new Span(token.getType(), start, end));
        }
        return new SqlTokens(tokens, lexer._mode != SqlLexer.DEFAULT_MODE);
    }

    static boolean isKeyword(int type) {
        return Objects.equals(
                SqlLexer.VOCABULARY.getLiteralName(type), "'" + SqlLexer.VOCABULARY.getSymbolicName(type) + "'");
    }

    /** Whether there is nothing to run, or a semicolon ends it. */
    boolean isComplete() {
        return !isOpen && (tokens.isEmpty() || tokens.getLast().type() == SqlLexer.SEMICOLON);
    }
}
