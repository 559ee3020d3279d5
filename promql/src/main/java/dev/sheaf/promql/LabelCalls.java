package dev.sheaf.promql;

import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.promql.kernel.LabelFunctions;
import dev.sheaf.promql.kernel.LabelSets;
import dev.sheaf.promql.syntax.LabelMatcher;
import dev.sheaf.promql.syntax.PromqlTree;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Binds the functions that work on labels. */
final class LabelCalls {
    private LabelCalls() {}

    /** {@code label_replace(vector, target, template, source, pattern)}. */
    static InstantVector replace(CallArguments call) {
        InstantVector vector = call.expect(5).vector(0);
        String target = call.targetLabel(1);
        Expr template = Formulas.text(call.text(2));
        Expr source = vector.label(call.text(3));
        Expr pattern = Formulas.text(LabelMatcher.compile(call.text(4)).toString());
        Expr replaced = Formulas.call(LabelFunctions.REPLACE, source, pattern, template);
        return relabeled(vector, target, Exprs.coalesce(replaced, vector.label(target)));
    }

    /** {@code label_join(vector, target, separator, sources...)}. */
    static InstantVector join(CallArguments call) {
        InstantVector vector = call.expect(3, CallArguments.UNLIMITED).vector(0);
        String target = call.targetLabel(1);
        Expr separator = Formulas.text(call.text(2));
        var parts = new ArrayList<Expr>();
        for (int index = 3; index < call.count(); index++) {
            parts.add(index == 3 ? Formulas.text("") : separator);
            parts.add(vector.label(call.labelName(index)));
        }
        return relabeled(
                vector, target, parts.isEmpty() ? Formulas.NO_LABEL : Formulas.BUILT_IN.scalar("concat", parts));
    }

    private static InstantVector relabeled(InstantVector vector, String target, Expr text) {
        return vector.withLabel(target, Formulas.label(text)).stillUnique(vector);
    }

    /** By the named labels in natural order, and then by all labels in the order of their names. */
    static InstantVector sort(CallArguments call, boolean descending) {
        InstantVector vector = call.expect(1, CallArguments.UNLIMITED).vector(0);
        var keys = new ArrayList<Expr>();
        for (int index = 1; index < call.count(); index++) {
            keys.add(Formulas.call(LabelFunctions.NATURAL_ORDER, vector.label(call.text(index))));
        }
        if (vector.labels().containsKey(LabelSets.OTHERS)) {
            keys.add(Formulas.labelText(vector.labels()));
        } else {
            keys.addAll(new TreeMap<>(vector.labels()).values());
        }
        return vector.sortedBy(keys, descending);
    }

    /** The labels that a function or an aggregation reads or writes by name. */
    static List<String> namedBy(PromqlTree.Application call) {
        var names = new ArrayList<String>();
        if (call.grouping() != null) {
            names.addAll(call.grouping().names());
        }
        if (call.name().equals("histogram_quantile")) {
            names.add(FunctionCalls.BUCKET_LABEL);
        }
        for (int index = 0; index < call.arguments().size(); index++) {
            PromqlTree argument = call.arguments().get(index);
            // The template and the pattern of label_replace, and the separator of label_join.
            boolean isPlainText = call.name().equals("label_replace")
                    ? index % 2 == 0
                    : call.name().equals("label_join") && index == 2;
            if (argument instanceof PromqlTree.StringLiteral(String name) && !isPlainText && !name.isEmpty()) {
                names.add(name);
            } else if (call.name().startsWith("absent")) {
                names.addAll(fixedBy(argument).keySet());
            }
        }
        return names;
    }

    /** The labels of {@code absent}: if its argument is a selector, those whose one matcher is an equality. */
    static Map<String, Expr> fixedBy(PromqlTree argument) {
        var labels = new LinkedHashMap<String, Expr>();
        if (argument instanceof PromqlTree.Selector selector) {
            var seen = new HashSet<>(Set.of(LabelMatcher.METRIC_NAME));
            for (LabelMatcher matcher : selector.matchers()) {
                if (matcher.isEquality() && seen.add(matcher.label())) {
                    labels.put(matcher.label(), Formulas.label(Formulas.text(matcher.value())));
                } else {
                    labels.remove(matcher.label());
                }
            }
        }
        return labels;
    }
}
