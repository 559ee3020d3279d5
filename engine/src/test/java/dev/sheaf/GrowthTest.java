package dev.sheaf;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.exec.limit.DeepStack;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Eight times the input must take well under the 64 times the CPU time that quadratic work would. */
class GrowthTest extends SessionFixture {
    private static final int SMALL = 500;
    private static final int FACTOR = 8;

    /** {@code PARTS} stands for the parts, which {@link SmallStackFixture#join} numbers. */
    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            FROM t WHERE a IN (PARTS)                         ; ,     ; #
            FROM t WHERE PARTS                                ; ` OR `  ; (a = # AND b > #)
            FROM t JOIN t u USING (a) WHERE PARTS             ; ` AND ` ; a <> #
            SELECT b, sum(PARTS) FROM t GROUP BY b            ; +     ; a
            SELECT CASE PARTS END FROM t                      ; ` `   ; WHEN a > # THEN b
            VALUES PARTS                                      ; ,     ; (#)
            SELECT PARTS FROM (SELECT PARTS FROM wide)        ; ,     ; c#
            """)
    void timeGrowsLinearly(String query, String separator, String part) {
        session.execute("CREATE TABLE t AS SELECT 1 AS a, 2 AS b");
        long[] nanos = new long[2];
        for (int size = 0; size < 2; size++) {
            int count = size == 0 ? SMALL : SMALL * FACTOR;
            if (query.contains("wide")) {
                session.execute(
                        "CREATE OR REPLACE TABLE wide (" + SmallStackFixture.join(count, ", ", "c# INTEGER") + ")");
            }
            nanos[size] = cpuNanos(query.replace("PARTS", SmallStackFixture.join(count, separator, part)));
        }
        assertThat(nanos[1]).isLessThan(nanos[0] * FACTOR * FACTOR / 2);
    }

    /** It starts on a large stack, or else planning would move to a thread whose time is gone when it ends. */
    private long cpuNanos(String query) {
        return DeepStack.run(() -> {
            DeepStack.requireLarge();
            Map<Long, Long> before = cpuNanosByThread();
            session.execute(query).get(0).toList();
            return cpuNanosByThread().entrySet().stream()
                    .mapToLong(thread -> Math.max(0, thread.getValue() - before.getOrDefault(thread.getKey(), 0L)))
                    .sum();
        });
    }

    private static Map<Long, Long> cpuNanosByThread() {
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        return Arrays.stream(threads.getAllThreadIds())
                .boxed()
                .collect(Collectors.toMap(id -> id, threads::getThreadCpuTime));
    }
}
