package dev.sheaf.slt;

import static java.util.stream.Collectors.joining;

import dev.sheaf.database.ClientContext;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A plan as a sqllogictest file spells it: without costs and times, which vary with the machine and the codecs. */
record PlanLines(List<String> lines) {
    private static final Pattern OPERATOR_WITH_METRICS = Pattern.compile("(.*) \\[([^\\[]*)]");

    /** The plan of a script's queries as one batch. If any {@code counters} are named, they run, and those are shown. */
    static PlanLines of(ClientContext database, String script, List<String> counters) {
        List<String> plans = database.mapBatches(
                script,
                queries -> counters.isEmpty()
                        ? database.explain(queries, plan -> plan.physical().explain())
                        : database.analyze(queries));
        return new PlanLines(plans.stream()
                .flatMap(String::lines)
                .filter(line -> !line.startsWith("Estimated cost") && !line.startsWith("Dynamic filter"))
                .map(line -> counters.isEmpty() ? line : withOnly(counters, line))
                .toList());
    }

    private static String withOnly(List<String> counters, String line) {
        Matcher operator = OPERATOR_WITH_METRICS.matcher(line);
        if (!operator.matches()) {
            return line;
        }
        String kept = Stream.of(operator.group(2).split(", "))
                .filter(metric -> counters.contains(metric.split("=", 2)[0]))
                .collect(joining(", "));
        return operator.group(1) + (kept.isEmpty() ? "" : " [" + kept + "]");
    }

    /** It quotes the whole plan, which can take the place of the expected one after a deliberate change. */
    Optional<String> differenceFrom(List<String> expected) {
        return lines.equals(expected) ? Optional.empty() : Optional.of("the plan is\n" + String.join("\n", lines));
    }
}
