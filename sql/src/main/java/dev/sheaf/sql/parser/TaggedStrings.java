package dev.sheaf.sql.parser;

import java.util.stream.IntStream;
import org.antlr.v4.runtime.CharStream;
import org.antlr.v4.runtime.Lexer;

/** Reads {@code $tag$...$tag$}, which no rule of a lexer can match, since its end repeats its start. */
final class TaggedStrings {
    private TaggedStrings() {}

    /** Extends the token, which is the opening tag so far, to a STRING. One that never ends is UNRECOGNIZED. */
    static void finish(Lexer lexer) {
        int[] tag = lexer.getText().codePoints().toArray();
        CharStream input = lexer.getInputStream();
        int length = 0;
        while (input.LA(length + 1) != '$' || !follows(input, length, tag)) {
            if (input.LA(++length) == CharStream.EOF) {
                lexer.setType(SqlLexer.UNRECOGNIZED);
                consume(lexer, length - 1);
                return;
            }
        }
        lexer.setType(SqlLexer.STRING);
        consume(lexer, length + tag.length);
    }

    private static boolean follows(CharStream input, int distance, int[] tag) {
        return IntStream.range(0, tag.length).allMatch(i -> input.LA(distance + i + 1) == tag[i]);
    }

    private static void consume(Lexer lexer, int count) {
        for (int i = 0; i < count; i++) {
            lexer.getInterpreter().consume(lexer.getInputStream());
        }
    }
}
