package dev.sheaf.server;

import static dev.sheaf.server.TestClient.assertFails;
import static org.apache.arrow.flight.FlightStatusCode.ALREADY_EXISTS;
import static org.apache.arrow.flight.FlightStatusCode.CANCELLED;
import static org.apache.arrow.flight.FlightStatusCode.INVALID_ARGUMENT;
import static org.apache.arrow.flight.FlightStatusCode.NOT_FOUND;
import static org.apache.arrow.flight.FlightStatusCode.UNAUTHORIZED;
import static org.apache.arrow.flight.FlightStatusCode.UNIMPLEMENTED;
import static org.apache.arrow.flight.SessionOptionValueFactory.makeSessionOptionValue;
import static org.apache.arrow.flight.sql.impl.FlightSql.CommandStatementIngest.TableDefinitionOptions.TableExistsOption.TABLE_EXISTS_OPTION_APPEND;
import static org.apache.arrow.flight.sql.impl.FlightSql.CommandStatementIngest.TableDefinitionOptions.TableExistsOption.TABLE_EXISTS_OPTION_FAIL;
import static org.apache.arrow.flight.sql.impl.FlightSql.CommandStatementIngest.TableDefinitionOptions.TableExistsOption.TABLE_EXISTS_OPTION_REPLACE;
import static org.apache.arrow.flight.sql.impl.FlightSql.CommandStatementIngest.TableDefinitionOptions.TableNotExistOption.TABLE_NOT_EXIST_OPTION_CREATE;
import static org.apache.arrow.flight.sql.impl.FlightSql.CommandStatementIngest.TableDefinitionOptions.TableNotExistOption.TABLE_NOT_EXIST_OPTION_FAIL;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.Any;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.arrow.flight.AsyncPutListener;
import org.apache.arrow.flight.CancelFlightInfoRequest;
import org.apache.arrow.flight.CancelStatus;
import org.apache.arrow.flight.CloseSessionRequest;
import org.apache.arrow.flight.FlightDescriptor;
import org.apache.arrow.flight.FlightInfo;
import org.apache.arrow.flight.FlightStream;
import org.apache.arrow.flight.SetSessionOptionsRequest;
import org.apache.arrow.flight.sql.FlightSqlClient;
import org.apache.arrow.flight.sql.FlightSqlClient.ExecuteIngestOptions;
import org.apache.arrow.flight.sql.impl.FlightSql.CommandStatementIngest;
import org.apache.arrow.flight.sql.impl.FlightSql.CommandStatementIngest.TableDefinitionOptions;
import org.apache.arrow.flight.sql.impl.FlightSql.CommandStatementIngest.TableDefinitionOptions.TableExistsOption;
import org.apache.arrow.flight.sql.impl.FlightSql.CommandStatementIngest.TableDefinitionOptions.TableNotExistOption;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The parts of the protocol that the drivers do not reach. */
class FlightSqlTest extends ServerFixture {
    private static final TableDefinitionOptions CREATE = mode(TABLE_NOT_EXIST_OPTION_CREATE, TABLE_EXISTS_OPTION_FAIL);
    private static final TableDefinitionOptions APPEND = mode(TABLE_NOT_EXIST_OPTION_FAIL, TABLE_EXISTS_OPTION_APPEND);

    private TestClient client;

    @BeforeEach
    void connect() {
        serve();
        client = client(TOKEN);
    }

    private static TableDefinitionOptions mode(TableNotExistOption ifMissing, TableExistsOption ifPresent) {
        return TableDefinitionOptions.newBuilder()
                .setIfNotExist(ifMissing)
                .setIfExists(ifPresent)
                .build();
    }

    private VectorSchemaRoot numbers(long... values) {
        var column = new BigIntVector("n", client.allocator);
        IntStream.range(0, values.length).forEach(row -> column.setSafe(row, values[row]));
        column.setValueCount(values.length);
        return closedLater(VectorSchemaRoot.of(column));
    }

    private long ingest(String table, TableDefinitionOptions mode, long... values) {
        return client.sql.executeIngest(numbers(values), new ExecuteIngestOptions(table, mode, null, null, null));
    }

    @Test
    void ingestCreatesAppendsAndReplaces() {
        assertFails(NOT_FOUND, "Unknown table", () -> ingest("a\"b", APPEND, 1));
        assertThat(ingest("a\"b", CREATE, LongStream.range(0, 5000).toArray())).isEqualTo(5000);
        assertFails(ALREADY_EXISTS, "exists", () -> ingest("a\"b", CREATE, 1));
        assertThat(ingest("a\"b", APPEND, 1, 2)).isEqualTo(2);
        assertThat(valueOf("SELECT count(*) FROM \"a\"\"b\"")).isEqualTo("5002");
        ingest("a\"b", mode(TABLE_NOT_EXIST_OPTION_FAIL, TABLE_EXISTS_OPTION_REPLACE), 9);
        assertThat(client.rows("FROM \"a\"\"b\"")).containsExactly("9");
        assertThat(ingest("empty", mode(TABLE_NOT_EXIST_OPTION_CREATE, TABLE_EXISTS_OPTION_APPEND)))
                .isZero();

        owner.execute("CREATE TABLE keyed (note TEXT DEFAULT 'x', n INTEGER PRIMARY KEY)");
        assertFails(INVALID_ARGUMENT, "keyed", () -> ingest("keyed", APPEND, 1, 2, 1));
        ingest("keyed", APPEND, 3);
        assertThat(client.rows("FROM keyed")).containsExactly("x 3");
        assertThat(client.rows("SHOW TABLES")).containsExactlyInAnyOrder("a\"b", "empty", "keyed");
    }

    @Test
    void aReaderIngestsOnlyIntoATemporaryTable() {
        client = client(READ_TOKEN);
        assertFails(UNAUTHORIZED, "only read", () -> ingest("t", CREATE, 1));
        client.sql.executeIngest(numbers(4), new ExecuteIngestOptions("t", CREATE, true, null, null, null));
        assertThat(client.rows("FROM t")).containsExactly("4");
        assertThat(valueOf("SELECT count(*) FROM information_schema.tables")).isEqualTo("0");
    }

    @Test
    void anIngestThatIsCutOffWritesNothing() throws Exception {
        var command = CommandStatementIngest.newBuilder().setTable("t").setTableDefinitionOptions(CREATE);
        client.flight
                .startPut(
                        FlightDescriptor.command(Any.pack(command.build()).toByteArray()),
                        numbers(1, 2),
                        new AsyncPutListener())
                .putNext();
        eventually("the rows arrive", () -> metric("sheaf_memory_used_bytes") > 0);
        client.close();
        eventually("they are freed", () -> metric("sheaf_sessions") == 0 && metric("sheaf_memory_used_bytes") == 0);
        assertThat(valueOf("SELECT count(*) FROM information_schema.tables")).isEqualTo("0");
    }

    @Test
    void aTransactionCommitsOrRollsBack() {
        ingest("t", CREATE, 1);
        FlightSqlClient.Transaction first = client.sql.beginTransaction();
        client.sql.executeUpdate("DELETE FROM t", first);
        assertFails(UNIMPLEMENTED, "another connection", () -> client.sql.executeUpdate("INSERT INTO t VALUES (5)"));
        client.sql.rollback(first);
        assertFails(NOT_FOUND, "has ended", () -> client.sql.executeUpdate("DELETE FROM t", first));

        FlightSqlClient.Transaction second = client.sql.beginTransaction();
        client.sql.executeIngest(numbers(2), new ExecuteIngestOptions("t", APPEND, null, null, null), second);
        assertThat(client.rows(client.sql.execute("SELECT sum(n) FROM t", second)))
                .containsExactly("3");
        assertThat(valueOf("SELECT sum(n) FROM t")).isEqualTo("1");
        client.sql.commit(second);
        assertThat(valueOf("SELECT sum(n) FROM t")).isEqualTo("3");
    }

    @Test
    void aClientThatReconnectsHearsThatItsTransactionIsLost() throws Exception {
        ingest("t", CREATE, 1);
        reconnect();
        client.sql.executeUpdate("BEGIN; DELETE FROM t");
        reconnect();
        assertFails(NOT_FOUND, "rolled back", () -> client.sql.executeUpdate("INSERT INTO t VALUES (2)"));
        assertThat(client.rows("FROM t")).containsExactly("1");

        client.sql.executeUpdate("SET sharing = off");
        client.sql.closeSession(new CloseSessionRequest());
        assertThat(client.rows("SELECT current_setting('sharing')")).containsExactly("auto");
    }

    private void reconnect() throws Exception {
        client.channel.enterIdle();
        eventually("the session closes", () -> metric("sheaf_sessions") == 0);
    }

    @Test
    void handlesMeanNothingToAnotherClient() {
        TestClient other = client(READ_TOKEN);
        FlightInfo result = client.sql.execute("SELECT 42");
        assertFails(NOT_FOUND, "not this session's", () -> other.rows(result));
        assertThat(other.sql
                        .cancelFlightInfo(new CancelFlightInfoRequest(result))
                        .getStatus())
                .isEqualTo(CancelStatus.NOT_CANCELLABLE);
        assertThat(client.rows(result)).containsExactly("42");

        try (FlightSqlClient.PreparedStatement prepared = client.sql.prepare("SELECT ? + 1")) {
            prepared.setParameters(numbers(1L << 40));
            FlightInfo bound = prepared.execute();
            assertFails(NOT_FOUND, "not this session's", () -> other.flight.getInfo(bound.getDescriptor()));
            assertThat(client.rows(bound)).containsExactly(String.valueOf((1L << 40) + 1));
        }
        FlightSqlClient.Transaction transaction = client.sql.beginTransaction();
        assertFails(NOT_FOUND, "not this session's", () -> other.sql.commit(transaction));
    }

    @Test
    void anyStatementRunsAsAQuery() {
        assertThat(client.rows("CREATE TABLE t AS SELECT 1")).isEmpty();
        assertThat(client.rows("")).isEmpty();
        assertThat(client.sql
                        .getExecuteSchema("SELECT *, 'a' FROM t")
                        .getSchema()
                        .getFields())
                .hasSize(2);
        assertThat(client.rows(client.sql.getXdbcTypeInfo(java.sql.Types.BIGINT)))
                .singleElement()
                .asString()
                .startsWith("BIGINT");
        assertFails(INVALID_ARGUMENT, "zero", () -> client.rows("SELECT 1 / (i - 900000) FROM range(1000000) t(i)"));
        assertFails(INVALID_ARGUMENT, "...", () -> client.rows("SELECT error(repeat('語', 100000))"));
    }

    @Test
    void factsThatTheServerLacksAreLeftOut() {
        assertThat(client.rows(client.sql.getSqlInfo(IntStream.range(0, 1000).toArray())))
                .isNotEmpty()
                .hasSameSizeAs(client.rows(client.sql.getSqlInfo(new int[0])));
        assertThat(client.rows(client.sql.getSqlInfo(new int[] {0, 99_999}))).containsExactly("0 Sheaf");
        assertThat(client.rows(client.sql.getSqlInfo(new int[] {99_999}))).isEmpty();
    }

    @Test
    void sessionOptionsAreThoseOfSet() {
        var options = new SetSessionOptionsRequest(Map.of(
                "catalog", makeSessionOptionValue(valueOf("SELECT current_database()")),
                "timezone", makeSessionOptionValue("Europe/Oslo"),
                "threads", makeSessionOptionValue(1),
                "allowed_paths", makeSessionOptionValue("/")));
        assertThat(client.sql.setSessionOptions(options).getErrors()).containsOnlyKeys("threads", "allowed_paths");
        assertThat(client.rows("SELECT current_setting('timezone')")).containsExactly("Europe/Oslo");
    }

    @Test
    void cancellingStopsAQueryThatIsBeingRead() throws Exception {
        FlightInfo info = client.sql.execute(ENDLESS);
        FlightStream stream = client.open(info);
        assertThat(stream.getSchema().getFields()).hasSize(1);
        assertThat(client.sql
                        .cancelFlightInfo(new CancelFlightInfoRequest(info))
                        .getStatus())
                .isEqualTo(CancelStatus.CANCELLED);
        assertFails(CANCELLED, "cancelled", stream::next);
        awaitRunning(0);
    }

    @Test
    void aSlowReaderPausesItsQueryAndAVanishedOneFreesIt() throws Exception {
        FlightStream stream = client.open(client.sql.execute("FROM range(1000000000000)"));
        assertThat(stream.next()).isTrue();
        String taken = "SELECT rows FROM query_log() WHERE query LIKE 'FROM range%'";
        eventually("the query pauses", () -> {
            String before = valueOf(taken);
            Thread.sleep(200);
            return valueOf(taken).equals(before);
        });
        assertThat(Long.parseLong(valueOf(taken))).isLessThan(5_000_000);

        var _ = client.sql.execute(ENDLESS);
        client.close();
        awaitRunning(0);
        eventually("all is freed", () -> metric("sheaf_sessions") == 0 && metric("sheaf_memory_used_bytes") == 0);
    }

    @Test
    void queriesOfDifferentClientsShare() throws Exception {
        owner.execute("SET column_cache = off; COPY (FROM range(2000000) t(i)) TO '" + data.resolve("t.parquet") + "'");
        List<TestClient> viewers =
                IntStream.range(0, 8).mapToObj(_ -> client(READ_TOKEN)).toList();
        String query = "SELECT count(*) FROM '" + data.resolve("t.parquet") + "' WHERE i %% 8 = %d";
        eventually("they meet in a batch", () -> {
            List<FlightInfo> started = IntStream.range(0, viewers.size())
                    .mapToObj(i -> viewers.get(i).sql.execute(query.formatted(i)))
                    .toList();
            for (int i = 0; i < viewers.size(); i++) {
                assertThat(viewers.get(i).rows(started.get(i))).containsExactly("250000");
            }
            return metric("sheaf_queries_batched_total") > 1 && metric("sheaf_sharing_saved_bytes_total") > 0;
        });
    }
}
