package dev.sheaf.server.flight;

import dev.sheaf.database.ClientContext;
import dev.sheaf.database.catalog.SqlText;
import dev.sheaf.datasource.memory.MemoryTable;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.error.SqlState;
import dev.sheaf.exec.type.Field;
import dev.sheaf.logical.builder.Relations;
import dev.sheaf.server.access.Role;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.arrow.flight.sql.impl.FlightSql.CommandStatementIngest;
import org.apache.arrow.flight.sql.impl.FlightSql.CommandStatementIngest.TableDefinitionOptions;
import org.apache.arrow.flight.sql.impl.FlightSql.CommandStatementIngest.TableDefinitionOptions.TableExistsOption;
import org.apache.arrow.flight.sql.impl.FlightSql.CommandStatementIngest.TableDefinitionOptions.TableNotExistOption;

/**
 * A bulk ingest. The rows gather in a temporary table, and then one ordinary statement writes them. So all arrive or none,
 * with the client's rights and the table's constraints, and a slow client holds neither a worker nor a lock.
 */
record Ingest(Call call, CommandStatementIngest command) {
    /** Refuses what it can before the client sends its rows. */
    Ingest {
        if (call.client().role() != Role.WRITER && !command.getTemporary()) {
            throw new SheafException(SqlState.NOT_PERMITTED, "This token can only read");
        }
        if (command.getOptionsCount() > 0) {
            throw new SheafException(
                    ErrorKind.UNSUPPORTED,
                    "Bulk ingest takes no options, but got "
                            + command.getOptionsMap().keySet());
        }
        TableDefinitionOptions options = command.getTableDefinitionOptions();
        if (options.getIfExists() == TableExistsOption.UNRECOGNIZED
                || options.getIfNotExist() == TableNotExistOption.UNRECOGNIZED
                || (!createsTable(options) && !usesTable(options))) {
            throw new SheafException(
                    ErrorKind.INVALID, "Bulk ingest must be told to create, to append to or to replace its table");
        }
    }

    private static boolean createsTable(TableDefinitionOptions options) {
        return options.getIfNotExist() == TableNotExistOption.TABLE_NOT_EXIST_OPTION_CREATE;
    }

    private static boolean usesTable(TableDefinitionOptions options) {
        return options.getIfExists() == TableExistsOption.TABLE_EXISTS_OPTION_APPEND
                || options.getIfExists() == TableExistsOption.TABLE_EXISTS_OPTION_REPLACE;
    }

    /** Returns the number of rows. */
    long run(Upload upload) {
        ClientContext context = call.client().context();
        String name = "ingest " + UUID.randomUUID();
        Relations.requireDistinct(upload.fields().stream().map(Field::name).toList());
        MemoryTable rows = MemoryTable.empty(name, upload.fields(), context.budget())
                .appendFrom(table -> upload.forEach(call, table));
        try {
            context.registerTemporaryRows(name, rows::retain);
        } finally {
            rows.release();
        }
        String source = "temp." + SqlText.name(name);
        try {
            return write(source);
        } finally {
            call.client().session().execute("DROP TABLE IF EXISTS " + source).close();
        }
    }

    private long write(String source) {
        TableDefinitionOptions options = command.getTableDefinitionOptions();
        String target = (command.getTemporary()
                        ? Stream.of("temp", command.getTable())
                        : Stream.of(command.getCatalog(), command.getSchema(), command.getTable()))
                .filter(part -> !part.isEmpty())
                .map(SqlText::name)
                .collect(Collectors.joining("."));
        String definition = (command.getTemporary() ? "TEMP TABLE " : "TABLE ") + target + " AS FROM " + source;
        if (options.getIfExists() == TableExistsOption.TABLE_EXISTS_OPTION_REPLACE) {
            if (!createsTable(options)) {
                var _ = call.client().session().sql("FROM " + target).columns();
            }
            return update("CREATE OR REPLACE " + definition);
        }
        if (options.getIfExists() == TableExistsOption.TABLE_EXISTS_OPTION_APPEND) {
            try {
                return update("INSERT INTO " + target + " BY NAME SELECT * FROM " + source);
            } catch (SheafException e) {
                if (!createsTable(options) || !Statuses.is(e, SqlState.UNKNOWN_TABLE)) {
                    throw e;
                }
            }
        }
        return update("CREATE " + definition);
    }

    private long update(String sql) {
        return new ClientScript(call, sql).update();
    }
}
