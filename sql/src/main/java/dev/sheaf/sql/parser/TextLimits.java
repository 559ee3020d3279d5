package dev.sheaf.sql.parser;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.limit.DeepStack;
import dev.sheaf.exec.limit.TextLength;
import dev.sheaf.sql.parser.SqlParser.JoinContext;
import java.util.Objects;
import java.util.stream.Stream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;

/** Refuses SQL that is too long or too deep, as its tokens are read and before any of it is parsed. */
final class TextLimits {
    private static final int MAX_CHARACTERS = 64 << 20;

    /** How deep brackets and CASE may nest. The grammar recurses nowhere else but in joins, so this bounds the stack. */
    private static final int MAX_BRACKET_DEPTH = 200;

    /** A bracket passes through every precedence level of the grammar. */
    private static final int STACK_LEVELS_PER_BRACKET = 4;

    /** What a name or a value takes in the parse tree, where it has a node for each precedence level. */
    private static final int OPERAND_BYTES = 1500;

    private static final int SEPARATOR_BYTES = 150;
    private static final long MAX_TREE_BYTES = Runtime.getRuntime().maxMemory() / 2;

    private int depth;
    private boolean isLabel;
    private long tokens;
    private long treeBytes;

    TextLimits(String text) {
        if (text.length() > MAX_CHARACTERS) {
            throw new SheafException(
                    ErrorKind.RESOURCE, "The SQL is too long: the limit is " + MAX_CHARACTERS + " characters");
        }
    }

    void count(Token token) {
        int type = token.getType();
        int nesting = switch (type) {
            case SqlLexer.OPEN, SqlLexer.OPEN_BRACKET, SqlLexer.OPEN_BRACE -> 1;
            case SqlLexer.CLOSE, SqlLexer.CLOSE_BRACKET, SqlLexer.CLOSE_BRACE -> -1;
            case SqlLexer.CASE -> isLabel ? 0 : 1;
            case SqlLexer.END -> isLabel ? 0 : -1;
            default -> 0;
        };
        isLabel = type == SqlLexer.DOT || type == SqlLexer.AS;
        nest(nesting);
        checkDigits(token);
        tokens++;
        // One bracket of a pair stands for the operand that they make.
        treeBytes += type == SqlLexer.COMMA || nesting < 0 ? SEPARATOR_BYTES : OPERAND_BYTES;
        if (treeBytes > MAX_TREE_BYTES) {
            throw new SheafException(
                    ErrorKind.RESOURCE,
                    "The SQL is too long: half of this JVM's heap holds only its first " + tokens
                            + " tokens. Run it in parts, load the data from a file, or raise -Xmx");
        }
    }

    /** The parser calls it before it enters a join that stands within {@code outer} without parentheses. */
    static void nestJoin(ParserRuleContext outer) {
        long joins = Stream.iterate(outer, Objects::nonNull, ParserRuleContext::getParent)
                .filter(JoinContext.class::isInstance)
                .count();
        if (joins > MAX_BRACKET_DEPTH) {
            throw new SheafException(
                    ErrorKind.RESOURCE,
                    "The joins are nested too deeply: the limit is " + MAX_BRACKET_DEPTH + " levels");
        }
        DeepStack.require((int) joins);
    }

    private static void checkDigits(Token token) {
        int type = token.getType();
        boolean isNumber = type == SqlLexer.INTEGER
                || type == SqlLexer.RADIX_INTEGER
                || type == SqlLexer.FRACTION
                || type == SqlLexer.PARAMETER;
        if (isNumber && token.getStopIndex() - token.getStartIndex() >= TextLength.MAX_NUMBER_CHARACTERS) {
            throw new SheafException(
                    ErrorKind.RESOURCE,
                    "The number in line " + token.getLine() + " is too long: the limit is "
                            + TextLength.MAX_NUMBER_CHARACTERS + " characters");
        }
    }

    private void nest(int levels) {
        depth = Math.max(0, depth + levels);
        if (depth > MAX_BRACKET_DEPTH) {
            throw new SheafException(
                    ErrorKind.RESOURCE,
                    "The statement is nested too deeply: the limit is " + MAX_BRACKET_DEPTH
                            + " levels of parentheses and CASE");
        }
        DeepStack.require(depth * STACK_LEVELS_PER_BRACKET);
    }
}
