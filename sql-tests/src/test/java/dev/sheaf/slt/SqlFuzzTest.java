package dev.sheaf.slt;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.Result;
import dev.sheaf.Results;
import dev.sheaf.Session;
import dev.sheaf.Sheaf;
import dev.sheaf.error.SheafException;
import dev.sheaf.fuzz.Fuzzer;
import dev.sheaf.fuzz.Mutator;
import dev.sheaf.sql.SqlScript;
import dev.sheaf.sql.SqlStatement;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Mutates the statements of the {@code .slt} files, and runs each over the tables of its file. */
class SqlFuzzTest {
    /** A mutated path could name any file, and a mutated setting could lift the limits that end a round. */
    private static final Pattern REACHES_OUTSIDE =
            Pattern.compile("(?i)\\b(COPY|EXTERNAL|SET|RESET|read_\\w+)\\b|FROM\\s+'");

    private static final Duration TIMEOUT = Duration.ofMillis(500);

    private record Script(Path file, List<String> setUp, List<String> statements) {}

    private record Trial(Script script, String sql) {
        @Override
        public String toString() {
            return script.file() + ": " + sql;
        }
    }

    @TempDir
    Path scratch;

    /** Queries change nothing, so those of one file share a session. */
    private final Map<Path, Session> sessions = new ConcurrentHashMap<>();

    @AfterEach
    void closeSessions() {
        sessions.values().forEach(Session::close);
    }

    @Test
    void mutatedStatementsRunOrAreRefused() throws IOException {
        List<Script> scripts = scripts();
        List<String> corpus =
                scripts.stream().flatMap(script -> script.statements().stream()).toList();
        Fuzzer.run(
                1000,
                random -> {
                    Script script = Mutator.pick(random, scripts);
                    String original = Mutator.pick(random, script.statements());
                    List<String> donors = random.nextBoolean() ? script.statements() : corpus;
                    return new Trial(script, Mutator.text(random, original, donors));
                },
                this::run);
    }

    private List<Script> scripts() throws IOException {
        var scripts = new ArrayList<Script>();
        try (Stream<Path> tree = Files.walk(Path.of("src/test/resources/slt"))) {
            for (Path file : tree.filter(each -> each.toString().endsWith(".slt"))
                    .sorted()
                    .toList()) {
                List<SltCase> cases = SltCase.parse(file, scratch).stream()
                        .filter(each -> !REACHES_OUTSIDE.matcher(each.sql()).find())
                        .toList();
                List<String> setUp = cases.stream()
                        .filter(each -> each.kind() == SltCase.Kind.STATEMENT)
                        .map(SltCase::sql)
                        .filter(sql -> !sql.startsWith("DROP"))
                        .toList();
                if (!cases.isEmpty()) {
                    scripts.add(new Script(
                            file, setUp, cases.stream().map(SltCase::sql).toList()));
                }
            }
        }
        return scripts;
    }

    private void run(Trial trial) {
        if (SqlScript.parse(trial.sql()).stream().allMatch(SqlStatement::isQuery)) {
            drain(sessions.computeIfAbsent(trial.script().file(), _ -> open(trial.script())), trial.sql());
        } else {
            try (Session own = open(trial.script())) {
                drain(own, trial.sql());
            }
        }
    }

    private Session open(Script script) {
        Session session = Sheaf.open();
        session.set("memory_limit", "128MB");
        session.set("temp_directory", scratch.toString());
        session.set("allowed_paths", scratch.toString());
        for (String statement : script.setUp()) {
            try {
                session.execute(statement).close();
            } catch (SheafException _) {
                // It needs one of the statements that were left out.
            }
        }
        return session;
    }

    private static void drain(Session session, String sql) {
        try (Results results = session.execute(sql, TIMEOUT)) {
            for (Result result : results) {
                if (result.hasRows()) {
                    result.rows().forEach(row -> assertThat(row.toString()).isNotEmpty());
                }
            }
        }
    }
}
