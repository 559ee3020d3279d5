package dev.sheaf.sql;

import dev.sheaf.exec.function.registry.FunctionRegistry;
import dev.sheaf.logical.catalog.Catalog;
import dev.sheaf.logical.statement.Statement;
import dev.sheaf.sql.bind.StatementBinder;
import java.time.Instant;

/** Turns parsed statements into logical ones. It reads the catalog, and never changes it. */
public final class Binder {
    private final Catalog catalog;
    private final FunctionRegistry functions;
    private final Instant now;

    /** {@code now} is the value of {@code now()} in every statement. */
    public Binder(Catalog catalog, FunctionRegistry functions, Instant now) {
        this.catalog = catalog;
        this.functions = functions;
        this.now = now;
    }

    public Statement bind(SqlStatement statement) {
        return new StatementBinder(catalog, functions, now).bind(statement.syntax());
    }
}
