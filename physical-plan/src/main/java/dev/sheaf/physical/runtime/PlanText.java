package dev.sheaf.physical.runtime;

import dev.sheaf.physical.pipeline.Exec;
import dev.sheaf.physical.spool.SpoolExec;
import java.util.function.Function;

/** Draws a physical plan as indented text: first the spools, then the queries. */
final class PlanText {
    private final StringBuilder text = new StringBuilder();
    private final Function<Exec, String> annotation;

    private PlanText(Function<Exec, String> annotation) {
        this.annotation = annotation;
    }

    static String of(PhysicalPlan plan, Function<Exec, String> annotation) {
        var printer = new PlanText(annotation);
        for (int ordinal = 0; ordinal < plan.spools().size(); ordinal++) {
            SpoolExec spool = plan.spools().get(ordinal);
            printer.line(
                    0,
                    "SpoolExec #" + ordinal + " " + spool.label() + " readers="
                            + spool.readers().size());
            printer.tree(1, spool.input());
        }
        boolean isBatch = plan.roots().size() > 1;
        for (int query = 0; query < plan.roots().size(); query++) {
            if (isBatch) {
                printer.line(0, "Query " + (query + 1));
            }
            printer.tree(isBatch ? 1 : 0, plan.roots().get(query));
        }
        return printer.text.toString();
    }

    private void tree(int depth, Exec exec) {
        line(depth, (exec.name() + " " + exec.describe()).strip() + annotation.apply(exec));
        exec.inputs().forEach(input -> tree(depth + 1, input));
    }

    private void line(int depth, String content) {
        text.repeat("  ", depth).append(content).append('\n');
    }
}
