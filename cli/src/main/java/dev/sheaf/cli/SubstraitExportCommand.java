package dev.sheaf.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sheaf.DataFrame;
import dev.sheaf.Session;
import dev.sheaf.Sheaf;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.sql.SqlScript;
import dev.sheaf.sql.SqlStatement;
import dev.sheaf.storage.FileErrors;
import dev.sheaf.substrait.Substrait;
import dev.sheaf.substrait.Substrait.OuterReferences;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code sheaf substrait export}: writes the queries of a script as one plan, with a root for each. */
@Command(
        name = "export",
        description = "Write queries as one Substrait plan. Statements before the first query run as usual.",
        sortOptions = false)
final class SubstraitExportCommand implements Callable<Integer> {
    private final Terminal terminal;

    @ArgGroup(multiplicity = "1..*")
    List<SheafCommand.ScriptOption> scripts = new ArrayList<>();

    @Option(
            names = {"-o", "--output"},
            required = true,
            paramLabel = "PLAN",
            description = "The file to write: JSON if its name ends in .json, and otherwise binary.")
    Path output = Path.of("");

    @Mixin
    DataFolder data = new DataFolder();

    @Option(names = "--steps-out", description = "Write outer references as steps_out, for older consumers.")
    boolean stepsOut;

    SubstraitExportCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        OuterReferences references = stepsOut ? OuterReferences.STEPS_OUT : OuterReferences.ANCHORS;
        try (Session session = Sheaf.open()) {
            data.registerIn(session, terminal.messages());
            List<DataFrame> queries = queries(session);
            write(
                    output.toString().toLowerCase(Locale.ROOT).endsWith(".json")
                            ? Substrait.toJson(queries, references).getBytes(UTF_8)
                            : Substrait.toBytes(queries, references));
        }
        return ExitCode.OK;
    }

    private List<DataFrame> queries(Session session) {
        List<SqlStatement> statements = scripts.stream()
                .flatMap(script -> SqlScript.parse(script.text()).stream())
                .toList();
        List<SqlStatement> queries =
                statements.stream().dropWhile(each -> !each.isQuery()).toList();
        for (SqlStatement statement : queries) {
            if (!statement.isQuery()) {
                throw new SheafException(
                        ErrorKind.INVALID,
                        "A plan holds only queries, so this statement must come before them: " + statement);
            }
        }
        statements
                .subList(0, statements.size() - queries.size())
                .forEach(statement -> session.execute(statement.text()).close());
        return queries.stream().map(query -> session.sql(query.text())).toList();
    }

    private void write(byte[] plan) {
        try {
            Files.write(output, plan);
        } catch (IOException e) {
            throw FileErrors.of("Cannot write " + output, e);
        }
    }
}
