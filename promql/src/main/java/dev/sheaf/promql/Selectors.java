package dev.sheaf.promql;

import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.logical.builder.TableMacro;
import dev.sheaf.promql.kernel.LabelSets;
import dev.sheaf.promql.kernel.StepWindows;
import dev.sheaf.promql.syntax.PromqlErrors;
import dev.sheaf.promql.syntax.PromqlTree;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/**
 * Reads the selectors of one query.
 *
 * <p>Which labels a map holds is not known until it is read. But a query treats all labels alike that it does not name,
 * so those can stay together as one, {@link LabelSets#OTHERS}. Each named label becomes a column, and so does each that
 * another of the query's tables has as a column, which it must match.
 */
final class Selectors {
    private static final int MAX_SELECTORS_AND_CALLS = 1_000;

    private final MetricFinder finder;
    private final IdentityHashMap<PromqlTree.Selector, List<MetricFinder.Source>> sources = new IdentityHashMap<>();
    private final Set<String> named = new LinkedHashSet<>();
    private final List<Metric> read = new ArrayList<>();
    private int selectorsAndCalls;

    /** Fails if the query is too deep or too large to bind. */
    Selectors(TableMacro.Reach reach, PromqlTree query) {
        finder = new MetricFinder(reach);
        survey(query, 1);
    }

    private void survey(PromqlTree tree, int depth) {
        Checkpoint.tick();
        if (depth > PromqlTree.MAX_DEPTH) {
            throw PromqlErrors.tooDeep();
        }
        boolean isCounted = tree instanceof PromqlTree.Selector || tree instanceof PromqlTree.Application;
        if (isCounted && ++selectorsAndCalls > MAX_SELECTORS_AND_CALLS) {
            throw PromqlErrors.tooLarge(MAX_SELECTORS_AND_CALLS + " selectors and calls");
        }
        switch (tree) {
            case PromqlTree.Selector selector -> {
                List<MetricFinder.Source> found = finder.find(selector.matchers());
                found.forEach(source -> named.addAll(source.metric().labels().keySet()));
                sources.put(selector, found);
            }
            case PromqlTree.InnerQuery inner -> survey(inner.query(), depth + 1);
            case PromqlTree.Negation(PromqlTree operand) -> survey(operand, depth + 1);
            case PromqlTree.Infix infix -> {
                survey(infix.left(), depth + 1);
                survey(infix.right(), depth + 1);
                PromqlTree.Matching matching = infix.matching();
                if (matching != null) {
                    named.addAll(matching.labels().names());
                    named.addAll(matching.copied());
                }
            }
            case PromqlTree.Application call -> {
                call.arguments().forEach(argument -> survey(argument, depth + 1));
                named.addAll(LabelCalls.namedBy(call));
            }
            case PromqlTree.NumberLiteral _, PromqlTree.StringLiteral _ -> {}
        }
    }

    /** The metrics of all selectors so far, in their order. */
    List<Metric> read() {
        return read;
    }

    /** Each of the query's selectors can be read once. */
    RangeVector select(PromqlTree.Selector selector, StepWindows windows) {
        List<MetricFinder.Source> found = Objects.requireNonNull(sources.remove(selector));
        found.forEach(source -> read.add(source.metric()));
        List<Series> parts = found.stream()
                .map(source -> source.metric().checked(source.metric().select(source.matchers(), windows, named)))
                .toList();
        return new RangeVector(Series.union(parts), windows);
    }
}
