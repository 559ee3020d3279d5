package dev.sheaf.cli.editor;

import dev.sheaf.sql.parser.SqlLexer;
import org.jline.reader.Highlighter;
import org.jline.reader.LineReader;
import org.jline.utils.AttributedString;
import org.jline.utils.AttributedStringBuilder;
import org.jline.utils.AttributedStyle;

/** Colours keywords, strings, numbers and comments. */
final class SqlHighlighter implements Highlighter {
    static final AttributedStyle KEYWORD = AttributedStyle.BOLD.foreground(AttributedStyle.BLUE);
    static final AttributedStyle STRING = AttributedStyle.DEFAULT.foreground(AttributedStyle.GREEN);
    static final AttributedStyle NUMBER = AttributedStyle.DEFAULT.foreground(AttributedStyle.CYAN);
    static final AttributedStyle COMMENT = AttributedStyle.DEFAULT.faint();

    @Override
    public AttributedString highlight(LineReader reader, String text) {
        var styled = new AttributedStringBuilder();
        int done = 0;
        for (SqlTokens.Span token : SqlTokens.of(text).tokens()) {
            append(styled, text.substring(done, token.start()), COMMENT);
            append(styled, text.substring(token.start(), token.end()), style(token.type()));
            done = token.end();
        }
        append(styled, text.substring(done), COMMENT);
        return styled.toAttributedString();
    }

    private static AttributedStyle style(int type) {
        return switch (type) {
            case SqlLexer.STRING, SqlLexer.HEX_STRING -> STRING;
            case SqlLexer.INTEGER, SqlLexer.RADIX_INTEGER, SqlLexer.FRACTION -> NUMBER;
            default -> SqlTokens.isKeyword(type) ? KEYWORD : AttributedStyle.DEFAULT;
        };
    }

    /** A pasted control character is drawn one cell wide, so that the cursor stays where the editor thinks it is. */
    private static void append(AttributedStringBuilder styled, String text, AttributedStyle style) {
        styled.append(text.replace('\t', ' ').replaceAll("[\\p{Cc}&&[^\\n]]", "?"), style);
    }
}
