package dev.sheaf.server.flight;

import com.google.protobuf.Any;
import com.google.protobuf.Message;
import dev.sheaf.Result;
import dev.sheaf.Row;
import dev.sheaf.database.ClientContext;
import dev.sheaf.database.catalog.SqlText;
import dev.sheaf.error.SheafException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.arrow.flight.FlightDescriptor;
import org.apache.arrow.flight.FlightEndpoint;
import org.apache.arrow.flight.FlightInfo;
import org.apache.arrow.flight.Ticket;
import org.apache.arrow.flight.sql.FlightSqlProducer;
import org.apache.arrow.flight.sql.impl.FlightSql.CommandGetCatalogs;
import org.apache.arrow.flight.sql.impl.FlightSql.CommandGetCrossReference;
import org.apache.arrow.flight.sql.impl.FlightSql.CommandGetDbSchemas;
import org.apache.arrow.flight.sql.impl.FlightSql.CommandGetExportedKeys;
import org.apache.arrow.flight.sql.impl.FlightSql.CommandGetImportedKeys;
import org.apache.arrow.flight.sql.impl.FlightSql.CommandGetPrimaryKeys;
import org.apache.arrow.flight.sql.impl.FlightSql.CommandGetSqlInfo;
import org.apache.arrow.flight.sql.impl.FlightSql.CommandGetTableTypes;
import org.apache.arrow.flight.sql.impl.FlightSql.CommandGetTables;
import org.apache.arrow.flight.sql.impl.FlightSql.CommandGetXdbcTypeInfo;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.types.pojo.Schema;

/**
 * Flight SQL's metadata calls, answered from {@code information_schema} in the caller's session. Everything has a catalog, so
 * an empty one narrows no search. Sheaf has no foreign keys.
 */
abstract class MetadataProducer implements FlightSqlProducer {
    private static final long UNKNOWN_SIZE = -1;

    private static final String SCHEMAS = """
            SELECT catalog_name, schema_name AS db_schema_name FROM information_schema.schemata
            WHERE lower($1) IN ('', lower(catalog_name)) AND schema_name ILIKE $2 ESCAPE '\\'
            ORDER BY ALL""";

    private static final String TABLES = """
            SELECT table_catalog AS catalog_name, table_schema AS db_schema_name, table_name,
                   replace(table_type, 'BASE ', '') AS table_type
            FROM information_schema.tables
            WHERE lower($1) IN ('', lower(table_catalog))
              AND table_schema ILIKE $2 ESCAPE '\\' AND table_name ILIKE $3 ESCAPE '\\'
            ORDER BY ALL""";

    private static final String PRIMARY_KEYS = """
            SELECT table_catalog AS catalog_name, table_schema AS db_schema_name, table_name, index_name AS key_name,
                   ordinal_position AS key_sequence, column_name
            FROM information_schema.index_columns
            WHERE is_primary AND lower($1) IN ('', lower(table_catalog)) AND lower($2) IN ('', lower(table_schema))
              AND lower($3) = lower(table_name)
            ORDER BY ALL""";

    final BufferAllocator allocator;

    MetadataProducer(BufferAllocator allocator) {
        this.allocator = allocator;
    }

    /** A result in one part, to fetch from this server with {@code ticket}. */
    static FlightInfo info(Schema schema, Message ticket, FlightDescriptor descriptor) {
        var endpoint = new FlightEndpoint(new Ticket(Any.pack(ticket).toByteArray()));
        return new FlightInfo(schema, descriptor, List.of(endpoint), UNKNOWN_SIZE, UNKNOWN_SIZE);
    }

    final void send(Schema schema, Stream<Map<String, Object>> rows, ServerStreamListener listener) {
        Listing.send(schema, rows.toList(), allocator, listener);
    }

    private static Stream<Map<String, Object>> ask(String query, Object... parameters) {
        try (Result result = Call.current().client().session().prepare(query).execute(parameters)) {
            List<String> names =
                    result.columns().stream().map(column -> column.name()).toList();
            return result.toList().stream().map(row -> byName(row, names));
        }
    }

    private static Map<String, Object> byName(Row row, List<String> names) {
        var values = new HashMap<String, Object>();
        for (int i = 0; i < names.size(); i++) {
            Object value = row.get(i);
            if (value != null) {
                values.put(names.get(i), value);
            }
        }
        return values;
    }

    private static Schema schemaOf(CommandGetTables command) {
        return command.getIncludeSchema() ? Schemas.GET_TABLES_SCHEMA : Schemas.GET_TABLES_SCHEMA_NO_SCHEMA;
    }

    /** A table that the client cannot open has no columns, and does not hide those of the others. */
    private static Map<String, Object> withColumns(Map<String, Object> table) {
        String name = Stream.of("catalog_name", "db_schema_name", "table_name")
                .map(part -> SqlText.name(String.valueOf(table.get(part))))
                .collect(Collectors.joining("."));
        ClientContext session = Call.current().client().context();
        Schema columns;
        try {
            columns = ResultSchemas.of(session.describe(session.query("FROM " + name)));
        } catch (SheafException e) {
            columns = switch (e.kind()) {
                case FILE, NAME, INVALID, UNSUPPORTED, DATA -> ResultSchemas.NO_COLUMNS;
                default -> throw e;
            };
        }
        table.put("table_schema", columns.serializeAsMessage());
        return table;
    }

    @Override
    public FlightInfo getFlightInfoSqlInfo(
            CommandGetSqlInfo command, CallContext context, FlightDescriptor descriptor) {
        return info(Schemas.GET_SQL_INFO_SCHEMA, command, descriptor);
    }

    @Override
    public void getStreamSqlInfo(CommandGetSqlInfo command, CallContext context, ServerStreamListener listener) {
        List<Integer> known = command.getInfoList().stream()
                .filter(ServerInfo::knows)
                .distinct()
                .toList();
        if (known.isEmpty() && command.getInfoCount() > 0) {
            send(Schemas.GET_SQL_INFO_SCHEMA, Stream.empty(), listener);
        } else {
            ServerInfo.facts(Call.current().client().role()).send(known, listener);
        }
    }

    @Override
    public FlightInfo getFlightInfoTypeInfo(
            CommandGetXdbcTypeInfo command, CallContext context, FlightDescriptor descriptor) {
        return info(Schemas.GET_TYPE_INFO_SCHEMA, command, descriptor);
    }

    @Override
    public void getStreamTypeInfo(CommandGetXdbcTypeInfo command, CallContext context, ServerStreamListener listener) {
        send(
                Schemas.GET_TYPE_INFO_SCHEMA,
                ServerInfo.types()
                        .filter(type ->
                                !command.hasDataType() || Objects.equals(type.get("data_type"), command.getDataType())),
                listener);
    }

    @Override
    public FlightInfo getFlightInfoCatalogs(
            CommandGetCatalogs command, CallContext context, FlightDescriptor descriptor) {
        return info(Schemas.GET_CATALOGS_SCHEMA, command, descriptor);
    }

    @Override
    public void getStreamCatalogs(CallContext context, ServerStreamListener listener) {
        send(
                Schemas.GET_CATALOGS_SCHEMA,
                ask("SELECT DISTINCT catalog_name FROM information_schema.schemata ORDER BY 1"),
                listener);
    }

    @Override
    public FlightInfo getFlightInfoSchemas(
            CommandGetDbSchemas command, CallContext context, FlightDescriptor descriptor) {
        return info(Schemas.GET_SCHEMAS_SCHEMA, command, descriptor);
    }

    @Override
    public void getStreamSchemas(CommandGetDbSchemas command, CallContext context, ServerStreamListener listener) {
        send(
                Schemas.GET_SCHEMAS_SCHEMA,
                ask(
                        SCHEMAS,
                        command.getCatalog(),
                        command.hasDbSchemaFilterPattern() ? command.getDbSchemaFilterPattern() : "%"),
                listener);
    }

    @Override
    public FlightInfo getFlightInfoTables(CommandGetTables command, CallContext context, FlightDescriptor descriptor) {
        return info(schemaOf(command), command, descriptor);
    }

    @Override
    public void getStreamTables(CommandGetTables command, CallContext context, ServerStreamListener listener) {
        Stream<Map<String, Object>> tables = ask(
                        TABLES,
                        command.getCatalog(),
                        command.hasDbSchemaFilterPattern() ? command.getDbSchemaFilterPattern() : "%",
                        command.hasTableNameFilterPattern() ? command.getTableNameFilterPattern() : "%")
                .filter(table -> command.getTableTypesCount() == 0
                        || command.getTableTypesList().contains(String.valueOf(table.get("table_type"))));
        send(
                schemaOf(command),
                command.getIncludeSchema() ? tables.map(MetadataProducer::withColumns) : tables,
                listener);
    }

    @Override
    public FlightInfo getFlightInfoTableTypes(
            CommandGetTableTypes command, CallContext context, FlightDescriptor descriptor) {
        return info(Schemas.GET_TABLE_TYPES_SCHEMA, command, descriptor);
    }

    @Override
    public void getStreamTableTypes(CallContext context, ServerStreamListener listener) {
        send(
                Schemas.GET_TABLE_TYPES_SCHEMA,
                Stream.of("LOCAL TEMPORARY", "TABLE", "VIEW").map(type -> Map.of("table_type", type)),
                listener);
    }

    @Override
    public FlightInfo getFlightInfoPrimaryKeys(
            CommandGetPrimaryKeys command, CallContext context, FlightDescriptor descriptor) {
        return info(Schemas.GET_PRIMARY_KEYS_SCHEMA, command, descriptor);
    }

    @Override
    public void getStreamPrimaryKeys(
            CommandGetPrimaryKeys command, CallContext context, ServerStreamListener listener) {
        send(
                Schemas.GET_PRIMARY_KEYS_SCHEMA,
                ask(PRIMARY_KEYS, command.getCatalog(), command.getDbSchema(), command.getTable()),
                listener);
    }

    @Override
    public FlightInfo getFlightInfoExportedKeys(
            CommandGetExportedKeys command, CallContext context, FlightDescriptor descriptor) {
        return info(Schemas.GET_EXPORTED_KEYS_SCHEMA, command, descriptor);
    }

    @Override
    public void getStreamExportedKeys(
            CommandGetExportedKeys command, CallContext context, ServerStreamListener listener) {
        send(Schemas.GET_EXPORTED_KEYS_SCHEMA, Stream.empty(), listener);
    }

    @Override
    public FlightInfo getFlightInfoImportedKeys(
            CommandGetImportedKeys command, CallContext context, FlightDescriptor descriptor) {
        return info(Schemas.GET_IMPORTED_KEYS_SCHEMA, command, descriptor);
    }

    @Override
    public void getStreamImportedKeys(
            CommandGetImportedKeys command, CallContext context, ServerStreamListener listener) {
        send(Schemas.GET_IMPORTED_KEYS_SCHEMA, Stream.empty(), listener);
    }

    @Override
    public FlightInfo getFlightInfoCrossReference(
            CommandGetCrossReference command, CallContext context, FlightDescriptor descriptor) {
        return info(Schemas.GET_CROSS_REFERENCE_SCHEMA, command, descriptor);
    }

    @Override
    public void getStreamCrossReference(
            CommandGetCrossReference command, CallContext context, ServerStreamListener listener) {
        send(Schemas.GET_CROSS_REFERENCE_SCHEMA, Stream.empty(), listener);
    }
}
