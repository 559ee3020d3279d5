package dev.sheaf.sql;

import dev.sheaf.exec.limit.DeepStack;
import dev.sheaf.sql.parser.Parsing;
import java.util.List;
import java.util.Map;

/** Splits SQL text into statements. */
public final class SqlScript {
    private SqlScript() {}

    /** The statements between semicolons, without the empty ones. A syntax error anywhere fails the whole text. */
    public static List<SqlStatement> parse(String text) {
        return DeepStack.run(() -> Parsing.script(text)).statement().stream()
                .map(syntax -> new SqlStatement(syntax, Map.of()))
                .toList();
    }
}
