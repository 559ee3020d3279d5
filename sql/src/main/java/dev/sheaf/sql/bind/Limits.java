package dev.sheaf.sql.bind;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.limit.DeepStack;
import dev.sheaf.sql.parser.Syntax;
import java.util.function.Supplier;
import org.antlr.v4.runtime.ParserRuleContext;

/**
 * Keeps a statement's plan shallow and small enough for the recursive passes that follow.
 *
 * <p>Depth approximates the height of the plan with its views and CTEs inlined. An operator or a call counts one
 * level; plan nodes take the planner more stack and time, and count more. A chain of AND, OR or UNION counts one level whatever its length.
 */
final class Limits {
    private static final int MAX_DEPTH = 5_000;
    private static final int QUERY_LEVELS = 10;

    /** For a join, a set operation, a window, or the join that a subquery expression becomes. */
    private static final int NODE_LEVELS = 10;

    /** Views, aliases and operands such as BETWEEN's are bound once for each use, which can grow exponentially. */
    private static final int MAX_REPEATED_TOKENS = 1_000_000;

    record Measured<T>(T value, int height) {}

    private int depth;
    private int deepest;
    private long repeatedTokens;

    /** The levels that subquery expressions and windows stack on the queries being bound. */
    private int stacked;

    <T> T nested(int levels, Supplier<T> binding) {
        reach(levels);
        depth += levels;
        try {
            return binding.get();
        } finally {
            depth -= levels;
        }
    }

    <T> T underNodes(int count, Supplier<T> binding) {
        return nested(count * NODE_LEVELS, binding);
    }

    <T> T query(Supplier<T> binding) {
        int before = stacked;
        try {
            return nested(QUERY_LEVELS, binding);
        } finally {
            stacked = before;
        }
    }

    /** Counts one node until the end of the current query. */
    void stack() {
        stacked += NODE_LEVELS;
        reach(0);
    }

    /** Binds a shared subtree. Each of its readers must {@link #reach} its height. */
    <T> Measured<T> measure(Supplier<T> binding) {
        int before = deepest;
        deepest = depth + stacked;
        T bound = binding.get();
        int height = deepest - depth - stacked;
        deepest = Math.max(before, deepest);
        return new Measured<>(bound, height);
    }

    void reach(int levels) {
        deepest = Math.max(deepest, depth + stacked + levels);
        if (deepest > MAX_DEPTH) {
            throw new SheafException(
                    ErrorKind.RESOURCE,
                    "The statement is nested too deeply: the limit is " + MAX_DEPTH
                            + " levels, where an operator counts 1 and a query or a join " + NODE_LEVELS);
        }
        DeepStack.require(deepest);
    }

    void repeat(ParserRuleContext syntax) {
        repeatedTokens += Syntax.tokenCount(syntax);
        if (repeatedTokens > MAX_REPEATED_TOKENS) {
            throw new SheafException(
                    ErrorKind.RESOURCE,
                    "The statement is too large: its views, aliases and repeated operands expand beyond the limit of "
                            + MAX_REPEATED_TOKENS + " tokens");
        }
    }
}
