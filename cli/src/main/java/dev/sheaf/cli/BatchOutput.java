package dev.sheaf.cli;

import dev.sheaf.DataFrame;
import dev.sheaf.ExplainMode;
import dev.sheaf.Result;
import dev.sheaf.Results;
import dev.sheaf.Session;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Stack;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** The options {@code --format} and {@code --explain} of a command that runs frames as one batch. */
final class BatchOutput {
    @Option(names = "--format", paramLabel = "FORMAT", description = OutputFormat.CHOICES)
    OutputFormat format = OutputFormat.TABLE;

    @Option(
            names = "--explain",
            arity = "0..1",
            preprocessor = TextUnlessNamed.class,
            paramLabel = "MODE",
            description = "Show the plan that would run, not its rows: text (the default), mermaid or analyze.")
    @Nullable
    ExplainMode explain;

    /** Keeps a bare {@code --explain} from taking the parameter after it for its mode. */
    static final class TextUnlessNamed implements CommandLine.IParameterPreprocessor {
        @Override
        @SuppressWarnings("JdkObsolete") // The stack is picocli's.
        public boolean preprocess(
                Stack<String> rest,
                CommandLine.Model.CommandSpec command,
                CommandLine.Model.ArgSpec option,
                Map<String, Object> details) {
            boolean isNamed = "=".equals(details.get("separator"))
                    || (!rest.isEmpty()
                            && Stream.of(ExplainMode.values())
                                    .anyMatch(mode -> mode.name().equalsIgnoreCase(rest.peek())));
            if (!isNamed) {
                rest.push(ExplainMode.TEXT.name());
            }
            return false;
        }
    }

    /** Prints the frames' rows in order, or their plan. */
    void run(Session session, List<DataFrame> frames, Terminal terminal) throws IOException {
        if (explain != null) {
            terminal.printPlan(session.explainAll(frames, explain));
            return;
        }
        try (Results results = session.executeAll(frames)) {
            for (Result result : results) {
                format.print(result, terminal.results());
            }
        }
    }
}
