package dev.sheaf.sql.parser;

import dev.sheaf.exec.limit.DeepStack;
import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.sql.parser.SqlParser.ColumnNameContext;
import dev.sheaf.sql.parser.SqlParser.ParenthesizedContext;
import java.util.List;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.tree.ParseTree;
import org.antlr.v4.runtime.tree.TerminalNode;
import org.antlr.v4.runtime.tree.Trees;

/** Reads names, strings and source text out of parse trees. */
public final class Syntax {
    /** Most nodes are precedence levels without an operator, which a walk passes at little cost. */
    private static final int NODES_PER_STACK_LEVEL = 4;

    private Syntax() {}

    /** The text as it was written. */
    public static String source(ParserRuleContext syntax) {
        var span = org.antlr.v4.runtime.misc.Interval.of(syntax.start.getStartIndex(), syntax.stop.getStopIndex());
        return syntax.start.getInputStream().getText(span);
    }

    /** The {@code ?} and {@code $n} under a node, in the order of the text. */
    public static List<Token> parameters(ParserRuleContext syntax) {
        return Trees.findAllTokenNodes(syntax, SqlLexer.PARAMETER).stream()
                .map(node -> ((TerminalNode) node).getSymbol())
                .toList();
    }

    /** The nodes of one kind at and under a node, in the order of the text. */
    public static <T extends ParseTree> List<T> all(ParseTree syntax, Class<T> kind) {
        return Trees.getDescendants(syntax).stream()
                .filter(kind::isInstance)
                .map(kind::cast)
                .toList();
    }

    /** Asks {@link DeepStack} for room to walk the tree. */
    public static void requireStack(ParseTree syntax) {
        if (!DeepStack.isLarge()) {
            requireStack(syntax, 0);
        }
    }

    private static void requireStack(ParseTree node, int depth) {
        Checkpoint.tick();
        DeepStack.require(depth / NODES_PER_STACK_LEVEL);
        for (int i = 0; i < node.getChildCount(); i++) {
            requireStack(node.getChild(i), depth + 1);
        }
    }

    public static int tokenCount(ParserRuleContext syntax) {
        return syntax.getSourceInterval().length();
    }

    /** The node under all the precedence levels that add no operator, and all the parentheses that only group. */
    public static ParserRuleContext unwrap(ParserRuleContext expression) {
        Checkpoint.tick();
        ParserRuleContext node = expression;
        while (true) {
            if (node instanceof ParenthesizedContext group
                    && group.expressions().getChildCount() == 1) {
                node = group.expressions().expression(0);
            } else if (node.getChildCount() == 1
                    && !(node instanceof ColumnNameContext)
                    && node.getChild(0) instanceof ParserRuleContext only) {
                node = only;
            } else {
                return node;
            }
        }
    }

    /** The value of a STRING token. */
    public static String string(TerminalNode token) {
        String text = token.getText();
        return switch (text.charAt(0)) {
            case '\'' -> text.substring(1, text.length() - 1).replace("''", "'");
            case 'N', 'n' -> text.substring(2, text.length() - 1).replace("''", "'");
            case '$' -> {
                int tag = text.indexOf('$', 1) + 1;
                yield text.substring(tag, text.length() - tag);
            }
            default -> StringEscapes.decode(text.substring(2, text.length() - 1), token.getSymbol());
        };
    }
}
