package dev.sheaf.server.flight;

import dev.sheaf.database.ClientContext;
import dev.sheaf.datasource.format.Guess;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.logical.builder.ParameterProbe;
import dev.sheaf.logical.plan.PlanRunner;
import dev.sheaf.logical.statement.Statement;
import dev.sheaf.sql.Binder;
import dev.sheaf.sql.SqlStatement;
import dev.sheaf.sql.SqlTemplate;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.arrow.vector.types.pojo.Schema;

/**
 * What preparing tells a client. It takes one binding, and runs nothing.
 *
 * <p>Both schemas are advice. A value is taken in whatever type it comes, and the result has a schema of its own. But drivers
 * send values only in the types given here, and take a statement without columns for an update.
 */
record Signature(Schema columns, Schema parameters) {
    /** For a query whose columns show only when it runs, as those of a PIVOT do. */
    private static final List<Field> UNKNOWN = List.of(new Field("unknown", DataType.NULL));

    private static final List<Field> PLAN = List.of(new Field("plan", DataType.VARCHAR));

    /** {@code mayGuess} spares a large file of text its survey, at the risk that a column's type turns out otherwise. */
    static Signature of(SqlTemplate template, ClientContext context, boolean mayGuess) {
        var probe = new ParameterProbe(template.parameterCount());
        List<SqlStatement> statements = template.with(probe.values());
        List<Field> columns = List.of();
        for (SqlStatement statement : statements) {
            var guess = new Guess();
            Function<Binder, Statement> binding = binder ->
                    probe.watch(() -> binder.withRunner(PlanRunner.NONE).bind(statement));
            try {
                columns = columnsOf(mayGuess ? context.bind(guess, binding) : context.bind(binding));
            } catch (SheafException e) {
                // Running may succeed: with values, with rows to look at, with the true types, or after the statements
                // before it.
                boolean isCertain =
                        template.parameterCount() == 0 ? e.kind() != ErrorKind.UNSUPPORTED : e.kind() == ErrorKind.NAME;
                if (isCertain && statements.size() == 1 && guess.table() == null) {
                    throw e;
                }
                columns = statement.isQuery() ? UNKNOWN : List.of();
            }
        }
        // Text takes the type that its context calls for, so it serves where no type is known.
        List<Field> parameters = IntStream.range(0, template.parameterCount())
                .mapToObj(i -> new Field("$" + (i + 1), probe.typeOf(i).orElse(DataType.VARCHAR)))
                .toList();
        return new Signature(ResultSchemas.of(columns), ResultSchemas.ofParameters(parameters));
    }

    private static List<Field> columnsOf(Statement statement) {
        return switch (statement) {
            case Statement.Query query -> query.plan().roots().getFirst().fields();
            case Statement.ChangeRows change -> change.returnedFields();
            case Statement.Explain _, Statement.ExplainWorkload _, Statement.AnalyzeChange _ -> PLAN;
            case Statement.Execute _ -> UNKNOWN;
            default -> List.of();
        };
    }
}
