package dev.sheaf.database;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.name.Suggestions;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.logical.builder.Conversions;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.statement.Statement;
import dev.sheaf.sql.SqlStatement;
import dev.sheaf.sql.SqlTemplate;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/** The statements that PREPARE has named in one session. Names match in any case. Thread-safe. */
final class PreparedStatements {
    private final Map<String, Entry> byName = new ConcurrentHashMap<>();

    private record Entry(SqlTemplate template, List<DataType> types) {}

    /** Replaces any statement of that name. */
    void prepare(Statement.Prepare prepare) {
        SqlTemplate template = SqlTemplate.parse(prepare.sql());
        if (prepare.types().size() > template.parameterCount()) {
            throw new SheafException(
                    ErrorKind.INVALID,
                    "PREPARE names more types than the statement has parameters, which is "
                            + template.parameterCount());
        }
        byName.put(key(prepare.name()), new Entry(template, prepare.types()));
    }

    SqlStatement instantiate(Statement.Execute execute) {
        Entry entry = byName.get(key(execute.name()));
        if (entry == null) {
            throw unknown(execute.name());
        }
        var values = new ArrayList<>(execute.values());
        var named = new TreeMap<Integer, Scalar>();
        execute.named().forEach((name, value) -> named.put(entry.template().positionOf(name), value));
        values.addAll(named.values());
        for (int i = 0; i < Math.min(values.size(), entry.types().size()); i++) {
            values.set(
                    i,
                    Conversions.evaluate(Conversions.cast(
                            new Expr.Literal(values.get(i)), entry.types().get(i))));
        }
        return entry.template().with(values).getFirst();
    }

    void deallocate(String name) {
        if (byName.remove(key(name)) == null) {
            throw unknown(name);
        }
    }

    private static String key(String name) {
        return name.toLowerCase(Locale.ROOT);
    }

    private SheafException unknown(String name) {
        List<String> names = byName.keySet().stream().sorted().toList();
        return new SheafException(
                ErrorKind.NAME, "Unknown prepared statement \"" + name + "\"" + Suggestions.hint(name, names));
    }
}
