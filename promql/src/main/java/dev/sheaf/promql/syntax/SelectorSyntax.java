package dev.sheaf.promql.syntax;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Builds selectors and subqueries, with the ranges and modifiers that follow them. */
final class SelectorSyntax {
    /** That of a subquery that names none: Prometheus's default evaluation interval. */
    private static final PromqlTree DEFAULT_STEP = new PromqlTree.NumberLiteral(60);

    private final TreeBuilder builder;

    SelectorSyntax(TreeBuilder builder) {
        this.builder = builder;
    }

    static PromqlTree selector(PromqlParser.SelectorContext syntax) {
        var matchers = new ArrayList<LabelMatcher>();
        if (syntax.matchers() != null) {
            syntax.matchers().matcher().forEach(each -> matchers.add(matcher(each)));
        }
        if (syntax.metricName() != null) {
            if (matchers.stream().anyMatch(matcher -> matcher.label().equals(LabelMatcher.METRIC_NAME))) {
                throw PromqlErrors.syntax(syntax.start, "the metric's name is given twice");
            }
            matchers.add(named(syntax.metricName().getText()));
        }
        if (matchers.stream().allMatch(matcher -> matcher.accepts(""))) {
            throw PromqlErrors.syntax(
                    syntax.start, "a selector needs a name, or a matcher that rejects the empty string");
        }
        return new PromqlTree.Selector(List.copyOf(matchers), null, PromqlTree.Shift.NONE);
    }

    private static LabelMatcher named(String metric) {
        return new LabelMatcher(LabelMatcher.METRIC_NAME, false, metric, null);
    }

    private static LabelMatcher matcher(PromqlParser.MatcherContext syntax) {
        String value = PromqlLiterals.string(syntax.STRING().getSymbol());
        if (syntax.label() == null) {
            return named(value);
        }
        String operator = syntax.operator.getText();
        return new LabelMatcher(
                label(syntax.label()),
                operator.startsWith("!"),
                value,
                operator.endsWith("~") ? LabelMatcher.compile(value) : null);
    }

    static String label(PromqlParser.LabelContext syntax) {
        String name = syntax.STRING() == null ? syntax.getText() : PromqlLiterals.string(syntax.start);
        if (name.isEmpty()) {
            throw PromqlErrors.syntax(syntax.start, "a label's name cannot be empty");
        }
        return name;
    }

    /** {@code primary} is what the operand has before its suffixes. */
    PromqlTree withSuffixes(PromqlTree primary, PromqlParser.OperandContext operand) {
        PromqlTree tree = primary;
        boolean isParenthesized = operand.primary() instanceof PromqlParser.ParenthesizedContext;
        // The kinds of suffix since the last subquery, to which modifiers then belong.
        var seen = new HashSet<Integer>();
        for (PromqlParser.SuffixContext suffix : operand.suffix()) {
            if (suffix instanceof PromqlParser.RangeSuffixContext range && range.COLON() != null) {
                PromqlTree step = range.step == null ? DEFAULT_STEP : span(range.step);
                tree = new PromqlTree.InnerQuery(tree, span(range.range), step, PromqlTree.Shift.NONE);
                isParenthesized = false;
                seen.clear();
                continue;
            }
            if (suffix instanceof PromqlParser.RangeSuffixContext range) {
                if (isParenthesized || !seen.isEmpty() || !(tree instanceof PromqlTree.Selector selector)) {
                    throw PromqlErrors.syntax(
                            suffix.start,
                            "a range must directly follow a selector; a subquery has a colon, as in [5m:]");
                }
                tree = new PromqlTree.Selector(selector.matchers(), span(range.range), selector.shift());
            } else {
                tree = modified(isParenthesized ? null : tree, suffix);
            }
            if (!seen.add(suffix.start.getType())) {
                throw PromqlErrors.syntax(suffix.start, suffix.start.getText() + " is given twice");
            }
        }
        return tree;
    }

    private PromqlTree modified(@Nullable PromqlTree tree, PromqlParser.SuffixContext modifier) {
        return switch (tree) {
            case PromqlTree.Selector selector ->
                new PromqlTree.Selector(selector.matchers(), selector.range(), shifted(selector.shift(), modifier));
            case PromqlTree.InnerQuery inner ->
                new PromqlTree.InnerQuery(inner.query(), inner.range(), inner.step(), shifted(inner.shift(), modifier));
            case null, default ->
                throw PromqlErrors.syntax(
                        modifier.start, modifier.start.getText() + " must follow a selector or a subquery");
        };
    }

    private PromqlTree.Shift shifted(PromqlTree.Shift shift, PromqlParser.SuffixContext modifier) {
        return switch (modifier) {
            case PromqlParser.OffsetSuffixContext offset -> {
                PromqlTree length = builder.primary(offset.primary());
                yield new PromqlTree.Shift(
                        offset.MINUS() == null ? length : new PromqlTree.Negation(length), shift.pin());
            }
            case PromqlParser.AtSuffixContext at -> new PromqlTree.Shift(shift.offset(), pin(at));
            default -> throw PromqlErrors.unsupported("the modifier " + modifier.getText());
        };
    }

    private static PromqlTree.Pin pin(PromqlParser.AtSuffixContext syntax) {
        if (syntax.signed() != null) {
            return new PromqlTree.Pin.Fixed(
                    PromqlLiterals.micros(signed(syntax.signed()), PromqlLiterals.MAX_TIME, "the time after @"));
        }
        return switch (syntax.IDENTIFIER().getText().toLowerCase(Locale.ROOT)) {
            case "start" -> PromqlTree.Pin.Edge.START;
            case "end" -> PromqlTree.Pin.Edge.END;
            default -> throw PromqlErrors.syntax(syntax.start, "@ takes a number, start() or end()");
        };
    }

    private static double signed(PromqlParser.SignedContext syntax) {
        double value = PromqlLiterals.number(syntax.number().start);
        return syntax.MINUS() == null ? value : -value;
    }

    private PromqlTree span(PromqlParser.ExpressionContext syntax) {
        PromqlTree span = builder.expression(syntax);
        if (span instanceof PromqlTree.NumberLiteral(double seconds)
                && PromqlLiterals.micros(seconds, PromqlLiterals.MAX_DURATION, "a duration") == 0) {
            throw PromqlErrors.syntax(syntax.start, "a range or a step must be at least 1ms");
        }
        return span;
    }
}
