package dev.sheaf.substrait;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.DataFrame;
import dev.sheaf.Session;
import dev.sheaf.Sheaf;
import dev.sheaf.error.SheafException;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** On a small stack, which Protobuf's recursion alone would exhaust. */
@Timeout(120)
class DeepPlansTest {
    private static <T> T onSmallStack(Function<Session, T> work) throws Exception {
        try (Session session = Sheaf.open()) {
            var task = new FutureTask<>(() -> work.apply(session));
            Thread.ofPlatform().daemon().stackSize(256 << 10).start(task);
            return task.get();
        }
    }

    @Test
    void aLongSumSurvivesARoundTrip() throws Exception {
        List<String> rows = onSmallStack(session -> {
            DataFrame sum = session.sql("SELECT a" + " + a".repeat(1999) + " FROM (VALUES (1)) AS t(a)");
            String json = Substrait.toJson(Substrait.fromBytes(session, Substrait.toBytes(List.of(sum))));
            assertThat(json).hasSizeLessThan(2_000_000);
            return Rows.of(Substrait.fromJson(session, json).getFirst());
        });
        assertThat(rows).singleElement().asString().contains("2000");
    }

    @Test
    void endlessNestingIsRefused() {
        String json = "{\"relations\": [{\"rel\": " + "{\"filter\": {\"input\": ".repeat(100_000);
        assertThatThrownBy(() -> onSmallStack(session -> Substrait.fromJson(session, json)))
                .cause()
                .isInstanceOf(SheafException.class)
                .hasMessageContaining("nesting depth");
    }
}
