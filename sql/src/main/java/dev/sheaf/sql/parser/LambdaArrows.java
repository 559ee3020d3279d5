package dev.sheaf.sql.parser;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.WritableToken;

/**
 * Gives the {@code ->} of a lambda a token type of its own. It is one only after the parameters, in the argument where a function
 * takes a lambda, so {@code list_transform(doc -> 'a', x -> x -> 'b')} has one lambda and two of JSON's operators.
 */
public final class LambdaArrows {
    /** Each name of a function that takes a list and a lambda, with the name that plans show. */
    public static final Map<String, String> FUNCTIONS = Map.ofEntries(
            Map.entry("list_transform", "list_transform"),
            Map.entry("array_transform", "list_transform"),
            Map.entry("list_apply", "list_transform"),
            Map.entry("array_apply", "list_transform"),
            Map.entry("apply", "list_transform"),
            Map.entry("list_filter", "list_filter"),
            Map.entry("array_filter", "list_filter"),
            Map.entry("filter", "list_filter"),
            Map.entry("list_reduce", "list_reduce"),
            Map.entry("array_reduce", "list_reduce"),
            Map.entry("reduce", "list_reduce"));

    private LambdaArrows() {}

    /** {@code tokens} end with EOF. */
    static void mark(List<Token> tokens) {
        for (int open = 1; open < tokens.size(); open++) {
            if (tokens.get(open).getType() != SqlLexer.OPEN) {
                continue;
            }
            Token name = tokens.get(open - 1);
            if (name.getType() == SqlLexer.COLUMNS) {
                var _ = markAt(tokens, open + 1);
            } else if (FUNCTIONS.containsKey(name.getText().toLowerCase(Locale.ROOT))) {
                // After a dot the list may stand before the name.
                boolean followsDot = open > 1 && tokens.get(open - 2).getText().equals(".");
                if (!followsDot || !markAt(tokens, open + 1)) {
                    var _ = markAt(tokens, nextArgument(tokens, open + 1));
                }
            }
        }
    }

    /** Where the argument after the one at {@code start} begins, or else EOF. */
    private static int nextArgument(List<Token> tokens, int start) {
        int depth = 0;
        for (int at = start; at < tokens.size() - 1 && depth >= 0; at++) {
            switch (tokens.get(at).getText()) {
                case "(", "[", "{" -> depth++;
                case ")", "]", "}" -> depth--;
                default -> {
                    if (depth == 0 && tokens.get(at).getType() == SqlLexer.COMMA) {
                        return at + 1;
                    }
                }
            }
        }
        return tokens.size() - 1;
    }

    /** Marks the arrow if the argument at {@code start} is {@code x -> ...} or {@code (x, y) -> ...}, and tells if it did. */
    private static boolean markAt(List<Token> tokens, int start) {
        int last = start;
        if (tokens.get(start).getType() == SqlLexer.OPEN) {
            do {
                last += 2;
            } while (last < tokens.size() && tokens.get(last).getType() == SqlLexer.COMMA);
        }
        boolean isLambda =
                last + 1 < tokens.size() && tokens.get(last + 1).getText().equals("->");
        if (isLambda) {
            ((WritableToken) tokens.get(last + 1)).setType(SqlLexer.LAMBDA_ARROW);
        }
        return isLambda;
    }
}
