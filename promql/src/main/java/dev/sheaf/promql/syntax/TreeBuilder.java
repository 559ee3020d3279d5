package dev.sheaf.promql.syntax;

import dev.sheaf.exec.limit.DeepStack;
import dev.sheaf.exec.stop.Checkpoint;
import java.util.ArrayList;
import java.util.List;

/** Turns a parse tree into a {@link PromqlTree}. An instance serves one query. */
final class TreeBuilder {
    private int depth;

    PromqlTree expression(PromqlParser.ExpressionContext syntax) {
        return new Chain(syntax.operand(), syntax.infix()).climb(0);
    }

    /** Precedence climbing over one flat chain of operands. */
    private final class Chain {
        private final List<PromqlParser.OperandContext> operands;
        /** Entry {@code i} follows operand {@code i}. */
        private final List<PromqlParser.InfixContext> infixes;

        private int position;

        Chain(List<PromqlParser.OperandContext> operands, List<PromqlParser.InfixContext> infixes) {
            this.operands = operands;
            this.infixes = infixes;
        }

        /** The next operand, with all that operators of at least this precedence add to it. */
        PromqlTree climb(int precedence) {
            if (++depth > PromqlTree.MAX_DEPTH) {
                throw PromqlErrors.tooDeep();
            }
            DeepStack.require(depth);
            Checkpoint.tick();
            PromqlTree left = signedPower();
            while (position < infixes.size() && operator().precedence() >= precedence) {
                left = extend(left);
            }
            depth--;
            return left;
        }

        /** Only {@code ^} binds tighter than a sign. */
        private PromqlTree signedPower() {
            PromqlParser.OperandContext operand = operands.get(position);
            PromqlTree tree = new SelectorSyntax(TreeBuilder.this).withSuffixes(primary(operand.primary()), operand);
            if (position < infixes.size() && operator() == InfixOperator.POWER) {
                tree = extend(tree);
            }
            for (int signs = operand.MINUS().size(); signs > 0; signs--) {
                tree = new PromqlTree.Negation(tree);
            }
            return tree;
        }

        private PromqlTree extend(PromqlTree left) {
            InfixOperator operator = operator();
            PromqlParser.InfixContext syntax = infixes.get(position++);
            if (!syntax.fill().isEmpty()) {
                throw PromqlErrors.unsupported(
                        "the modifier " + syntax.fill(0).FILL().getText());
            }
            PromqlTree right = climb(operator.precedence() + 1);
            PromqlTree.Matching matching = syntax.matching() == null ? null : matching(syntax.matching());
            return new PromqlTree.Infix(operator, left, right, syntax.BOOL() != null, matching);
        }

        private InfixOperator operator() {
            return InfixOperator.of(infixes.get(position).operator.getText());
        }
    }

    private static PromqlTree.Matching matching(PromqlParser.MatchingContext syntax) {
        var matched = new PromqlTree.LabelChoice(syntax.ON() != null, labels(syntax.matched));
        List<String> copied = syntax.copied == null ? List.of() : labels(syntax.copied);
        for (String label : copied) {
            if (matched.only() && matched.includes(label)) {
                throw PromqlErrors.invalid(
                        "the label \"" + label + "\" is both matched by on and copied by a group modifier");
            }
        }
        PromqlTree.ManySide many = syntax.GROUP_LEFT() != null
                ? PromqlTree.ManySide.LEFT
                : syntax.GROUP_RIGHT() != null ? PromqlTree.ManySide.RIGHT : PromqlTree.ManySide.NEITHER;
        return new PromqlTree.Matching(matched, many, copied);
    }

    PromqlTree primary(PromqlParser.PrimaryContext syntax) {
        return switch (syntax) {
            case PromqlParser.NumberLiteralContext number ->
                new PromqlTree.NumberLiteral(PromqlLiterals.number(number.start));
            case PromqlParser.StringLiteralContext string ->
                new PromqlTree.StringLiteral(PromqlLiterals.string(string.start));
            case PromqlParser.ParenthesizedContext inner -> expression(inner.expression());
            case PromqlParser.CallContext call -> call(call);
            default -> SelectorSyntax.selector((PromqlParser.SelectorContext) syntax);
        };
    }

    private PromqlTree call(PromqlParser.CallContext syntax) {
        if (syntax.grouping().size() > 1) {
            throw PromqlErrors.syntax(syntax.grouping(1).start, "an aggregation takes only one by or without");
        }
        var arguments = new ArrayList<PromqlTree>();
        for (PromqlParser.ExpressionContext argument : syntax.expression()) {
            arguments.add(expression(argument));
        }
        PromqlParser.GroupingContext grouping = syntax.grouping(0);
        return new PromqlTree.Application(
                syntax.IDENTIFIER().getText(),
                List.copyOf(arguments),
                grouping == null ? null : new PromqlTree.LabelChoice(grouping.BY() != null, labels(grouping.labels())));
    }

    private static List<String> labels(PromqlParser.LabelsContext syntax) {
        return syntax.label().stream().map(SelectorSyntax::label).toList();
    }
}
