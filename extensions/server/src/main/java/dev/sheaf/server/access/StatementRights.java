package dev.sheaf.server.access;

import dev.sheaf.database.settings.Setting;
import dev.sheaf.error.SheafException;
import dev.sheaf.error.SqlState;
import dev.sheaf.logical.statement.Statement;
import java.util.Locale;
import java.util.function.Consumer;

/**
 * Throws for each statement that a client may not run. It lists what is allowed, so a new kind of statement is refused until
 * it is named here. The session's {@code allowed_paths} bounds what a query reads, and a reader's session is read-only, which
 * stops {@code nextval}.
 */
record StatementRights(Role role) implements Consumer<Statement> {
    @Override
    public void accept(Statement statement) {
        switch (statement) {
            case Statement.Query _,
                    Statement.Explain _,
                    Statement.ExplainWorkload _,
                    Statement.Prepare _,
                    Statement.Execute _,
                    Statement.Deallocate _,
                    Statement.SetVariable _,
                    Statement.Hint _,
                    Statement.Use _,
                    Statement.Begin _,
                    Statement.Commit _,
                    Statement.Rollback _ -> {}
            case Statement.Set set -> requireOwnSetting(set.name());
            case Statement.CopyTo _ -> throw denied("A client of the server cannot write files");
            case Statement.CreateStream create
            when create.location() != null ->
                throw denied("A client of the server cannot write files, so its streams take no LOCATION");
            case Statement.CreateStream _,
                    Statement.CreateSummary _,
                    Statement.CreateRecurringQuery _,
                    Statement.DropRecurringQuery _,
                    Statement.Optimize _,
                    Statement.Vacuum _,
                    Statement.DropIndex _ -> requireWriter();
            case Statement.Change change -> {
                if (!change.target().isTemporary()) {
                    requireWriter();
                }
            }
            default -> throw denied("A client of the server cannot run " + keywordsOf(statement));
        }
    }

    private void requireWriter() {
        if (role != Role.WRITER) {
            throw denied("This token can only read");
        }
    }

    /** An unknown name passes, and gets the usual error. */
    private static void requireOwnSetting(String name) {
        for (Setting<?> setting : Setting.ALL) {
            boolean isOwn = setting.scope() == Setting.Scope.SESSION
                    && !setting.equals(Setting.ALLOWED_PATHS)
                    && !setting.equals(Setting.LOCK_CONFIGURATION);
            if (!isOwn && setting.name().equalsIgnoreCase(name)) {
                throw denied("A client of the server cannot change " + setting.name());
            }
        }
    }

    private static String keywordsOf(Statement statement) {
        return statement
                .getClass()
                .getSimpleName()
                .replaceAll("\\B(?=\\p{Upper})", " ")
                .toUpperCase(Locale.ROOT);
    }

    private static SheafException denied(String message) {
        return new SheafException(SqlState.NOT_PERMITTED, message);
    }
}
