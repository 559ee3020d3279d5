package dev.sheaf.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.jooq.impl.DSL.field;
import static org.jooq.impl.DSL.name;
import static org.jooq.impl.DSL.sum;
import static org.jooq.impl.DSL.table;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.sheaf.Session;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.mapper.reflect.ConstructorMapper;
import org.jooq.DSLContext;
import org.jooq.Field;
import org.jooq.SQLDialect;
import org.jooq.Table;
import org.jooq.exception.IntegrityConstraintViolationException;
import org.jooq.impl.DSL;
import org.jooq.impl.SQLDataType;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.dao.ConcurrencyFailureException;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.jdbc.BadSqlGrammarException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.core.simple.SimpleJdbcInsert;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.TransactionTemplate;

/** Spring, JDBI and jOOQ with their defaults, over a HikariCP pool with its own. */
@Timeout(120)
class FrameworksTest {
    private static final Instant NOON = Instant.parse("2024-06-01T12:00:00Z");

    private final HikariDataSource pool = new HikariDataSource();
    private final JdbcTemplate jdbc = new JdbcTemplate(pool);
    private final TransactionTemplate transaction = new TransactionTemplate(new JdbcTransactionManager(pool));

    public record Account(int id, String owner, BigDecimal balance, Instant opened) {}

    @BeforeEach
    void createAccounts() {
        pool.setJdbcUrl("jdbc:sheaf:mem:frameworks");
        jdbc.execute("""
                CREATE TABLE account (id INT PRIMARY KEY, owner TEXT, balance DECIMAL(9,2), opened TIMESTAMPTZ);
                INSERT INTO account VALUES (1, 'Ada', 10, '2024-06-01 12:00:00+00'), (2, 'Bo', 20, NULL)""");
    }

    @AfterEach
    void close() {
        pool.close();
    }

    private int total() {
        return jdbc.queryForObject("SELECT sum(balance) FROM account", Integer.class);
    }

    @Test
    void hikariRollsBackAndResetsAConnectionThatComesBack() throws SQLException {
        try (Connection first = pool.getConnection();
                Connection second = pool.getConnection()) {
            first.setAutoCommit(false);
            first.createStatement().execute("DELETE FROM account");
            second.setReadOnly(true);
            second.setSchema("information_schema");
            assertThat(first.unwrap(Session.class)).isNotSameAs(second.unwrap(Session.class));
        }
        try (Connection first = pool.getConnection();
                Connection second = pool.getConnection()) {
            for (Connection connection : List.of(first, second)) {
                assertThat(connection.createStatement().executeUpdate("UPDATE main.account SET balance = 1"))
                        .isEqualTo(2);
            }
        }
        assertThat(total()).isEqualTo(2);
    }

    @Test
    void hikariMakesTheDataSourceFromItsClassName() throws SQLException {
        var config = new HikariConfig();
        config.setDataSourceClassName(SheafDataSource.class.getName());
        config.addDataSourceProperty("url", "jdbc:sheaf:mem:frameworks?sharing=off");
        config.addDataSourceProperty("user", "someone");
        try (var other = new HikariDataSource(config);
                SheafDataSource _ = other.unwrap(SheafDataSource.class)) {
            assertThat(new JdbcTemplate(other).queryForList("SELECT owner FROM account", String.class))
                    .containsExactly("Ada", "Bo");
        }
    }

    @Test
    void springCommitsAndRollsBack() {
        transaction.setIsolationLevel(TransactionDefinition.ISOLATION_READ_COMMITTED);
        transaction.setTimeout(60);
        transaction.executeWithoutResult(_ -> jdbc.batchUpdate(
                "INSERT INTO account (id, balance) VALUES (?, ?)", List.of(new Object[] {3, 1}, new Object[] {4, 2})));
        assertThatThrownBy(() -> transaction.executeWithoutResult(_ -> {
                    jdbc.update("UPDATE account SET balance = ?", 0);
                    jdbc.update("INSERT INTO account (id, owner) VALUES (?, ?)", 1, null);
                }))
                .isInstanceOf(DuplicateKeyException.class);
        assertThat(total()).isEqualTo(33);

        transaction.setReadOnly(true);
        assertThatThrownBy(() -> transaction.execute(_ -> jdbc.update("DELETE FROM account")))
                .hasMessageContaining("read-only");
        assertThatThrownBy(() -> jdbc.queryForList("FROM absent")).isInstanceOf(BadSqlGrammarException.class);
    }

    @Test
    void springsRetriedTransactionsLoseNoUpdate() throws InterruptedException {
        Runnable deposit = () -> {
            for (int done = 0; done < 5; ) {
                try {
                    transaction.execute(_ -> jdbc.update("UPDATE account SET balance = balance + 1 WHERE id = 1"));
                    done++;
                } catch (ConcurrencyFailureException _) {
                    // Another deposit committed first, so this one runs again.
                }
            }
        };
        for (Thread client : IntStream.range(0, 4)
                .mapToObj(_ -> Thread.ofPlatform().start(deposit))
                .toList()) {
            client.join();
        }
        assertThat(total()).isEqualTo(50);
    }

    @Test
    void springInsertsByMetadataAndMapsRecords() {
        new SimpleJdbcInsert(pool)
                .withTableName("account")
                .execute(Map.of("id", 3, "owner", "Cy", "balance", 1.5, "opened", java.util.Date.from(NOON)));
        List<Account> found = JdbcClient.create(pool)
                .sql("SELECT * FROM account WHERE id IN (:ids)")
                .param("ids", List.of(3, 9))
                .query(Account.class)
                .list();
        assertThat(found).containsExactly(new Account(3, "Cy", new BigDecimal("1.50"), NOON));
    }

    @Test
    void jdbiBatchesBindsAndMaps() {
        Jdbi jdbi = Jdbi.create(pool).registerRowMapper(ConstructorMapper.factory(Account.class));
        var added = new Account(3, null, new BigDecimal("0.25"), NOON);
        jdbi.useTransaction(handle -> handle.prepareBatch("INSERT INTO account VALUES (:id, :owner, :balance, :opened)")
                .bindMethods(added)
                .add()
                .execute());
        assertThatThrownBy(() -> jdbi.useTransaction(handle -> {
                    handle.execute("DELETE FROM account");
                    handle.execute("SELECT 1 / 0");
                }))
                .hasMessageContaining("Division by zero");
        jdbi.useHandle(handle -> {
            assertThat(handle.createQuery("FROM account WHERE id = ANY (:ids) AND opened = :opened")
                            .bindArray("ids", 2, 3)
                            .bind("opened", NOON)
                            .mapTo(Account.class)
                            .list())
                    .containsExactly(added);
            assertThat(handle.createQuery("SELECT list(id ORDER BY id) FROM account")
                            .mapTo(int[].class)
                            .one())
                    .containsExactly(1, 2, 3);
        });
    }

    @ParameterizedTest
    @EnumSource(names = {"DEFAULT", "POSTGRES", "DUCKDB"})
    void jooqWritesAndQueries(SQLDialect dialect) {
        DSLContext sql = DSL.using(pool, dialect);
        Table<?> account = table(name("account"));
        Field<Integer> id = field(name("account", "id"), Integer.class);
        Field<BigDecimal> balance = field(name("account", "balance"), BigDecimal.class);
        Field<OffsetDateTime> opened = field(name("account", "opened"), OffsetDateTime.class);
        OffsetDateTime moment = OffsetDateTime.parse("2024-06-01T14:00+02:00");

        sql.transaction(each -> {
            each.dsl()
                    .insertInto(account, id, balance, opened)
                    .values(3, BigDecimal.ONE, moment)
                    .execute();
            each.dsl()
                    .update(account)
                    .set(balance, balance.plus(1))
                    .where(id.in(1, 3))
                    .execute();
            each.dsl().deleteFrom(account).where(id.eq(2)).execute();
        });
        assertThatThrownBy(() -> sql.transaction(each ->
                        each.dsl().insertInto(account, id).values(4).values(1).execute()))
                .isInstanceOf(IntegrityConstraintViolationException.class);
        assertThat(sql.select(sum(balance))
                        .from(account)
                        .where(opened.eq(moment))
                        .fetchSingle()
                        .value1())
                .isEqualByComparingTo("13");
        assertThat(sql.select(id, opened)
                        .from(account)
                        .orderBy(id.desc())
                        .limit(1)
                        .offset(1)
                        .fetchSingle(opened))
                .isAtSameInstantAs(moment);
        assertThat(sql.fetchCount(account)).isEqualTo(2);
        assertThat(sql.fetchExists(account, id.eq(DSL.any(3, 4)))).isTrue();
        assertThat(sql.fetchSingle("FROM account WHERE id = 1")
                        .into(Account.class)
                        .opened())
                .isEqualTo(NOON);

        Field<LocalDate> day = field(name("day"), SQLDataType.LOCALDATE);
        Field<LocalDateTime> time = field(name("at"), SQLDataType.LOCALDATETIME);
        Field<String> note = field(name("note"), SQLDataType.VARCHAR(20).notNull());
        sql.createTable("event").columns(day, time, note).primaryKey(day).execute();
        sql.insertInto(table(name("event")), day, time, note)
                .values(moment.toLocalDate(), moment.toLocalDateTime(), "x")
                .execute();
        assertThat(sql.select(day, time, note).from("event").fetchSingle().intoList())
                .containsExactly(moment.toLocalDate(), moment.toLocalDateTime(), "x");
    }

    @Test
    void allThreeWriteAndReadUuids() {
        UUID id = UUID.fromString("f0000000-0000-4000-8000-000000000002");
        Field<UUID> column = field("id", UUID.class);
        Jdbi jdbi = Jdbi.create(pool);
        DSLContext sql = DSL.using(pool, SQLDialect.DEFAULT);
        jdbc.update("CREATE TABLE device (id UUID); INSERT INTO device VALUES (?)", id);
        jdbi.useHandle(handle -> handle.execute("INSERT INTO device VALUES (?)", id));
        sql.insertInto(table("device"), column).values(id).execute();

        assertThat(jdbc.queryForList("FROM device", UUID.class)).containsExactly(id, id, id);
        List<UUID> mapped = jdbi.withHandle(
                handle -> handle.select("FROM device").mapTo(UUID.class).list());
        assertThat(mapped).containsExactly(id, id, id);
        assertThat(sql.select(column).from("device").where(column.eq(id)).fetch(column))
                .containsExactly(id, id, id);
    }

    @Test
    void jooqReadsTablesAndKeysFromMetadata() {
        Table<?> account =
                DSL.using(pool, SQLDialect.DEFAULT).meta().getTables("account").getFirst();
        assertThat(account.fields()).extracting(Field::getName).containsExactly("id", "owner", "balance", "opened");
        assertThat(account.getPrimaryKey().getFields())
                .extracting(Field::getName)
                .containsExactly("id");
        assertThat(DSL.using(pool, SQLDialect.DEFAULT).selectFrom(account).fetch())
                .hasSize(2);
    }
}
