package dev.sheaf.database.result;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** A deadline holds even if the timer's first try runs out of memory. */
@Timeout(60)
class QueryControlTest {
    @Test
    void aReaderThatNeverWaitsStillMeetsItsDeadline() {
        var query = new QueryControl(BufferedStream.ofLines("one\ntwo"));
        assertThat(query.next()).isNotNull();
        query.checkWhileReading(() -> {
            throw new SheafException(ErrorKind.TIMEOUT, "Too late");
        });
        assertThatThrownBy(query::next).hasMessage("Too late");
    }

    @Test
    void theTimerTriesAgain() throws InterruptedException {
        var tries = new CountDownLatch(2);
        try (var deadlines = new Deadlines()) {
            var alarm = deadlines.after(0, () -> {
                tries.countDown();
                throw new OutOfMemoryError();
            });
            tries.await();
            assertThat(alarm.cancel(false)).isTrue();
        }
    }
}
