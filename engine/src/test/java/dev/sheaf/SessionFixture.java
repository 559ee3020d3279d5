package dev.sheaf;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.sheaf.database.ClientContext;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;

/** A fresh session for each test, which must end with no memory outstanding, Arrow's included. */
@Timeout(60)
abstract class SessionFixture {
    /** Gives no row for hours. */
    static final String ENDLESS = "SELECT sum(i % 7) AS n FROM generate_series(1, 1000000000000000) AS s(i)";

    final ClientContext database = new ClientContext();
    final Session session = new Session(database);

    @AfterEach
    void closeWithoutLeaks() {
        session.close();
        assertThat(database.budget().used()).isZero();
    }

    static List<String> texts(Result result) {
        return result.toList().stream().map(Row::toString).toList();
    }

    static void assertFails(ErrorKind kind, String messagePart, ThrowingCallable action) {
        assertThatExceptionOfType(SheafException.class)
                .isThrownBy(action)
                .withMessageContaining(messagePart)
                .extracting(SheafException::kind)
                .isEqualTo(kind);
    }
}
