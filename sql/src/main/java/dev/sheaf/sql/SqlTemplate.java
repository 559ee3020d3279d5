package dev.sheaf.sql;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.name.Suggestions;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.sql.parser.SqlParser.PrepareContext;
import dev.sheaf.sql.parser.SqlParser.StatementContext;
import dev.sheaf.sql.parser.Syntax;
import java.math.BigInteger;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.antlr.v4.runtime.Token;

/**
 * A script with parameters, parsed once and given values any number of times. Immutable. Each {@code ?} is the next
 * parameter of the whole script, and {@code $n} is the nth wherever it stands. Each {@code $name} is the next one where it
 * first stands. A value becomes a literal of its own type
 * when the statement is bound, and never part of the text.
 */
public final class SqlTemplate {
    /** PostgreSQL's limit. */
    private static final int MAX_NUMBER = 65_535;

    private final List<StatementContext> statements;

    /** For each marker, its parameter, counted from zero. */
    private final Map<Token, Integer> positions = new HashMap<>();

    private final Map<String, Integer> names = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final int parameterCount;

    private enum Style {
        ANONYMOUS,
        NUMBERED,
        NAMED
    }

    SqlTemplate(List<StatementContext> statements) {
        this.statements = statements;
        List<Token> markers = statements.stream()
                // Those of a PREPARE get their values from EXECUTE.
                .filter(statement -> !(statement instanceof PrepareContext))
                .flatMap(statement -> Syntax.parameters(statement).stream())
                .toList();
        if (markers.stream().map(SqlTemplate::styleOf).distinct().count() > 1) {
            throw new SheafException(
                    ErrorKind.INVALID, "Parameters must all be written as ? or all as $1, $2, ... or all as $name");
        }
        for (Token marker : markers) {
            positions.put(
                    marker,
                    switch (styleOf(marker)) {
                        case ANONYMOUS -> positions.size();
                        case NUMBERED -> number(marker) - 1;
                        case NAMED -> names.computeIfAbsent(marker.getText().substring(1), _ -> names.size());
                    });
        }
        parameterCount = positions.isEmpty() ? 0 : Collections.max(positions.values()) + 1;
    }

    public static SqlTemplate parse(String text) {
        return SqlScript.of(text).template();
    }

    private static Style styleOf(Token marker) {
        String text = marker.getText();
        if (text.equals("?")) {
            return Style.ANONYMOUS;
        }
        return text.charAt(1) >= '0' && text.charAt(1) <= '9' ? Style.NUMBERED : Style.NAMED;
    }

    /** The position, from zero, of the parameter {@code $name}. */
    public int positionOf(String name) {
        Integer position = names.get(name);
        if (position == null) {
            throw new SheafException(
                    ErrorKind.NAME, "Unknown parameter $" + name + Suggestions.hint(name, names.keySet()));
        }
        return position;
    }

    private static int number(Token marker) {
        var number = new BigInteger(marker.getText().substring(1));
        if (number.signum() == 0 || number.compareTo(BigInteger.valueOf(MAX_NUMBER)) > 0) {
            throw new SheafException(
                    ErrorKind.INVALID,
                    "There is no parameter " + marker.getText() + ": they go from $1 to $" + MAX_NUMBER);
        }
        return number.intValue();
    }

    public int statementCount() {
        return statements.size();
    }

    public int parameterCount() {
        return parameterCount;
    }

    /** The statements, with one value for each parameter. */
    public List<SqlStatement> with(List<Scalar> values) {
        if (values.size() != parameterCount) {
            throw new SheafException(
                    ErrorKind.INVALID,
                    "Wrong number of parameters: the statement takes " + parameterCount + ", but got " + values.size());
        }
        var parameters = new HashMap<Token, Scalar>();
        positions.forEach((marker, position) -> parameters.put(marker, values.get(position)));
        return statements.stream()
                .map(syntax -> new SqlStatement(syntax, parameters))
                .toList();
    }
}
