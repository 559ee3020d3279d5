package dev.sheaf.exec.regex;

import java.util.List;

/** The syntax tree of a pattern. Flags are gone from it: a letter that ignores case is the set of its cases. */
sealed interface Node permits Assertion, Node.OneOf, Node.Group, Node.Sequence, Node.Choice, Node.Repeat {
    /** About how many instructions it compiles to, or {@code Integer.MAX_VALUE} for any more. */
    int items();

    boolean canBeEmpty();

    private static int saturated(long items) {
        return (int) Math.min(items, Integer.MAX_VALUE);
    }

    private static long itemsOf(List<Node> nodes) {
        long items = 0;
        for (Node node : nodes) {
            items += node.items();
        }
        return items;
    }

    record OneOf(CharSet characters) implements Node {
        @Override
        public int items() {
            return 1;
        }

        @Override
        public boolean canBeEmpty() {
            return false;
        }
    }

    /** Parentheses that capture. */
    record Group(int number, Node body) implements Node {
        @Override
        public int items() {
            return saturated(body.items() + 2L);
        }

        @Override
        public boolean canBeEmpty() {
            return body.canBeEmpty();
        }
    }

    record Sequence(List<Node> parts) implements Node {
        @Override
        public int items() {
            return Math.max(saturated(itemsOf(parts)), 1);
        }

        @Override
        public boolean canBeEmpty() {
            return parts.stream().allMatch(Node::canBeEmpty);
        }
    }

    /** An earlier option is preferred. */
    record Choice(List<Node> options) implements Node {
        @Override
        public int items() {
            return saturated(itemsOf(options) + options.size() - 1);
        }

        @Override
        public boolean canBeEmpty() {
            return options.stream().anyMatch(Node::canBeEmpty);
        }
    }

    record Repeat(Node body, int least, int most, boolean isGreedy) implements Node {
        static final int UNBOUNDED = -1;

        /** Each copy beyond the least number also needs a branch. */
        @Override
        public int items() {
            long copies = Math.max(1, Math.max(least, most));
            return saturated(copies * body.items() + (most == UNBOUNDED ? 1 : most - least));
        }

        @Override
        public boolean canBeEmpty() {
            return least == 0 || body.canBeEmpty();
        }
    }
}
