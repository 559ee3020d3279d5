package dev.sheaf.cli;

import dev.sheaf.Column;
import dev.sheaf.Results;
import dev.sheaf.Session;
import dev.sheaf.cli.editor.Names;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.function.registry.FunctionRegistry;
import java.util.Arrays;
import java.util.List;

/** The names that the shell knows, for completion. */
record SessionNames(Session session) implements Names {
    @Override
    public List<String> commands() {
        return Arrays.stream(DotCommand.values()).map(DotCommand::spelling).toList();
    }

    @Override
    public List<String> tables() {
        try (Results results = session.execute("SHOW TABLES")) {
            return results.get(0).toList().stream().map(row -> row.getString(0)).toList();
        }
    }

    @Override
    public List<String> columns(String table) {
        try {
            return session.table(table).columns().stream().map(Column::name).toList();
        } catch (SheafException _) {
            // The query that uses the table will say what is wrong with it.
            return List.of();
        }
    }

    @Override
    public List<String> functions() {
        return FunctionRegistry.builtIn().names().stream()
                .filter(name -> Character.isLetter(name.charAt(0)))
                .toList();
    }
}
