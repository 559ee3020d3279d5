package dev.sheaf;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.error.ErrorKind;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Scripts with parameters and tokens, and values with their types. */
@Timeout(60)
class ScriptTest {
    private final Session session = Sheaf.open();

    @AfterEach
    void close() {
        session.close();
    }

    @Test
    void parametersCountThroughTheWholeScript() {
        Script script = session.parse("CREATE TABLE t AS SELECT ? AS i; SELECT i + ? FROM t");
        assertThat(script.parameterCount()).isEqualTo(2);
        assertThat(script.with(1, 2).execute(new CancelToken()).get(1).toList()).hasToString("[(3)]");
    }

    @Test
    void aTokenStopsAWriteAndWhateverComesLater() {
        Script endless = session.parse("CREATE TABLE t AS SELECT sum(i % 7) FROM range(1000000000000000) AS r(i)");
        assertThatThrownBy(() -> endless.update(CancelToken.after(Duration.ofMillis(200))))
                .hasFieldOrPropertyWithValue("kind", ErrorKind.TIMEOUT);
        var token = new CancelToken();
        token.cancel();
        assertThatThrownBy(() -> endless.update(token)).hasFieldOrPropertyWithValue("kind", ErrorKind.CANCELLED);
    }

    @Test
    void updatesBeforeAFailureStayDone() {
        session.execute("CREATE TABLE t (i INT PRIMARY KEY)");
        Script insert = session.parse("INSERT INTO t VALUES (?), (?)");
        var counts = new ArrayList<Long>();
        List<Script> updates = List.of(insert.with(1, 2), insert.with(3, 1), insert.with(4, 5));
        assertThatThrownBy(() -> session.updateAll(updates, new CancelToken(), counts::add))
                .hasFieldOrPropertyWithValue("sqlState", "23505");
        assertThat(counts).containsExactly(2L);
        assertThat(session.table("t").execute().toList()).hasToString("[(1), (2)]");
    }

    @Test
    void aValueComesApartAndGoesBackInWithItsType() {
        DataFrame frame = session.sql("SELECT {price: 1.5::DECIMAL(9,2), tags: []::TEXT[]}");
        SqlType type = frame.columnTypes().getFirst();
        assertThat(type).isEqualTo(SqlType.of("struct(price numeric(9, 2), tags text[])"));
        assertThat(type.children().get("price").scale()).isEqualTo(2);

        Value value = frame.execute().toList().getFirst().value(0);
        assertThat(value.elements().getFirst().cast(SqlType.of("INT")).get()).isEqualTo(2);
        assertThat(session.prepare("SELECT ?")
                        .execute(value)
                        .toList()
                        .getFirst()
                        .value(0))
                .isEqualTo(value);
    }
}
