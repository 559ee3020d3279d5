package dev.sheaf.cli;

import dev.sheaf.Session;
import dev.sheaf.Sheaf;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.tpch.TpchAnswers;
import dev.sheaf.tpch.TpchData;
import dev.sheaf.tpch.TpchQuery;
import dev.sheaf.tpch.TpchRun;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code sheaf tpch}: generates the data once, times the queries, and checks their answers. */
@Command(
        name = "tpch",
        description = "Time the 22 TPC-H queries, and check their answers at scale factor 0.01.",
        sortOptions = false)
final class TpchCommand implements Callable<Integer> {
    private static final String LINE = "%-6s %8s %11s %11s\n";

    private final Terminal terminal;

    @Option(names = "--sf", paramLabel = "SCALE", description = "The scale factor. Default: 1, about 330 MB.")
    BigDecimal scaleFactor = BigDecimal.ONE;

    @Option(names = "--dir", paramLabel = "DIR", description = "Where generated data is kept. Default: data.")
    Path root = Path.of("data");

    @Option(names = "--runs", paramLabel = "N", description = "How often each query runs. Default: 3.")
    int runs = 3;

    @Option(names = "--query", paramLabel = "N", split = ",", description = "Run only these queries.")
    List<Integer> numbers = new ArrayList<>();

    @Mixin
    SettingOptions settings = new SettingOptions();

    TpchCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException {
        if (runs < 1) {
            throw new SheafException(ErrorKind.INVALID, "--runs must be at least 1, not " + runs);
        }
        List<TpchQuery> queries = chosenQueries();
        try (Session timed = Sheaf.open();
                Session checked = Sheaf.open()) {
            load(timed, scaleFactor);
            load(checked, TpchAnswers.SCALE_FACTOR);
            time(queries, timed);
            return check(queries, checked) ? ExitCode.OK : ExitCode.SOFTWARE;
        }
    }

    private List<TpchQuery> chosenQueries() {
        List<TpchQuery> all = TpchQuery.all();
        for (int number : numbers) {
            if (number < 1 || number > all.size()) {
                throw new SheafException(
                        ErrorKind.INVALID, "--query must be from 1 to " + all.size() + ", not " + number);
            }
        }
        return numbers.isEmpty()
                ? all
                : numbers.stream().map(number -> all.get(number - 1)).toList();
    }

    private void load(Session session, BigDecimal scale) {
        settings.applyTo(session);
        var data = new TpchData(root, scale);
        if (!data.isComplete()) {
            try (var progress = new ProgressLine("Generating " + data.folder(), terminal.messages())) {
                data.generate(progress::show);
            }
        }
        data.registerIn(session);
    }

    private void time(List<TpchQuery> queries, Session session) throws IOException {
        print(LINE.formatted("Query", "Rows", "First (ms)", "Best (ms)"));
        Duration firstTotal = Duration.ZERO;
        Duration bestTotal = Duration.ZERO;
        for (TpchQuery query : queries) {
            TpchRun first = TpchRun.of(query, session);
            Duration best = first.time();
            for (int run = 1; run < runs; run++) {
                Duration time = TpchRun.of(query, session).time();
                best = time.compareTo(best) < 0 ? time : best;
            }
            print(LINE.formatted("Q" + query.number(), first.rows().size(), millis(first.time()), millis(best)));
            firstTotal = firstTotal.plus(first.time());
            bestTotal = bestTotal.plus(best);
        }
        print(LINE.formatted("Total", "", millis(firstTotal), millis(bestTotal)));
    }

    private boolean check(List<TpchQuery> queries, Session session) throws IOException {
        int right = 0;
        for (TpchQuery query : queries) {
            Optional<String> difference =
                    TpchAnswers.difference(query, TpchRun.of(query, session).rows());
            difference.ifPresent(text -> terminal.messages().println("Error: Q" + query.number() + ": " + text));
            right += difference.isEmpty() ? 1 : 0;
        }
        print("\n" + right + " of " + queries.size() + " answers match the generator's at scale factor "
                + TpchAnswers.SCALE_FACTOR + "\n");
        return right == queries.size();
    }

    private void print(String text) throws IOException {
        terminal.results().write(text);
        terminal.results().flush();
    }

    private static String millis(Duration time) {
        return String.format(Locale.ROOT, "%.1f", (double) time.toNanos() / 1e6);
    }
}
