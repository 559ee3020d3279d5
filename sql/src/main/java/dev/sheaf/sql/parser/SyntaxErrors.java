package dev.sheaf.sql.parser;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.antlr.v4.runtime.CharStream;
import org.antlr.v4.runtime.NoViableAltException;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.misc.IntervalSet;

/** Words a parser's failure for the person who wrote the text. */
final class SyntaxErrors {
    /** How much of a long line is shown on each side of the caret. */
    private static final int CONTEXT_WIDTH = 60;

    private static final int MAX_LISTED_TOKENS = 4;

    private static final Set<Integer> BEFORE_A_NAME =
            Set.of(SqlLexer.OPEN, SqlLexer.COMMA, SqlLexer.AS, SqlLexer.TABLE, SqlLexer.FROM, SqlLexer.JOIN);

    private SyntaxErrors() {}

    static SheafException explain(List<Token> tokens, RecognitionException failure) {
        Token offender = failure.getOffendingToken();
        return UnsupportedSyntax.featureAt(tokens, offender.getTokenIndex())
                .map(feature -> new SheafException(
                        ErrorKind.UNSUPPORTED,
                        feature + " is not supported (" + position(offender) + ")" + excerpt(offender)))
                .orElseGet(() -> at(offender, problem(offender, failure) + quotingHint(tokens, offender)));
    }

    static SheafException at(Token token, String problem) {
        return new SheafException(
                ErrorKind.SYNTAX, "Syntax error at " + position(token) + ": " + problem + excerpt(token));
    }

    private static String problem(Token offender, RecognitionException failure) {
        String text = offender.getText().lines().findFirst().orElse("");
        if (offender.getType() == SqlLexer.UNRECOGNIZED && text.startsWith("$") && text.length() > 1) {
            return "the string is not closed";
        }
        if (text.equals("'") || text.equals("\"")) {
            return text.equals("'") ? "the string is not closed" : "the quoted name is empty or not closed";
        }
        String found = switch (offender.getType()) {
            case Token.EOF -> "end of input";
            case SqlLexer.STRING, SqlLexer.QUOTED_NAME -> text;
            default -> '"' + text + '"';
        };
        return "unexpected " + (offender.getType() != Token.EOF && isNearSecret(offender) ? "text" : found)
                + expectation(offender, failure);
    }

    private static String expectation(Token offender, RecognitionException failure) {
        // A prediction that failed further on knows only what could have stood at its own start.
        if (failure instanceof NoViableAltException prediction
                && prediction.getStartToken().getTokenIndex() != offender.getTokenIndex()) {
            return "";
        }
        IntervalSet expected = failure.getExpectedTokens();
        if (expected.contains(Token.EOF)) {
            return "";
        }
        if (expected.contains(SqlLexer.CASE) && expected.contains(SqlLexer.OPEN)) {
            return ", expected an expression";
        }
        if (expected.contains(SqlLexer.NAME)) {
            return ", expected a name";
        }
        if (expected.size() > MAX_LISTED_TOKENS) {
            return "";
        }
        return expected.toList().stream()
                .map(type -> SqlLexer.VOCABULARY.getDisplayName(type).replace('\'', '"'))
                .collect(Collectors.joining(" or ", ", expected ", ""));
    }

    private static String quotingHint(List<Token> tokens, Token offender) {
        int index = offender.getTokenIndex();
        boolean isKeyword =
                SqlLexer.VOCABULARY.getDisplayName(offender.getType()).equalsIgnoreCase("'" + offender.getText() + "'")
                        && Character.isLetter(offender.getText().charAt(0));
        return isKeyword
                        && index > 0
                        && BEFORE_A_NAME.contains(tokens.get(index - 1).getType())
                ? " (as a name, a reserved word needs double quotes)"
                : "";
    }

    private static String position(Token token) {
        return "line " + token.getLine() + ", column " + (token.getCharPositionInLine() + 1);
    }

    /** Anywhere in its script, since a missing quote leaves no telling where a statement ends. */
    private static boolean isNearSecret(Token token) {
        return SecretText.mayHoldSecret(token.getInputStream().toString());
    }

    /** A new line with the token's, and a caret beneath it. */
    private static String excerpt(Token token) {
        if (isNearSecret(token)) {
            return "";
        }
        CharStream input = token.getInputStream();
        int shown = Math.min(token.getCharPositionInLine(), CONTEXT_WIDTH);
        int start = token.getStartIndex() - shown;
        String text = start < input.size()
                ? input.getText(org.antlr.v4.runtime.misc.Interval.of(start, token.getStartIndex() + CONTEXT_WIDTH))
                : "";
        String cut = shown < token.getCharPositionInLine() ? "..." : "";
        String line = text.lines().findFirst().orElse("").replace('\t', ' ');
        return "\n" + cut + line + "\n" + " ".repeat(cut.length() + shown) + "^";
    }
}
