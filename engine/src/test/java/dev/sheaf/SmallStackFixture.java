package dev.sheaf;

import java.lang.reflect.Method;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;

/** Runs each test on a thread with a quarter of the usual stack, as some servers give theirs. */
@ExtendWith(SmallStackFixture.OnSmallStack.class)
abstract class SmallStackFixture extends SessionFixture {
    private static final int STACK_BYTES = 256 << 10;

    static final class OnSmallStack implements InvocationInterceptor {
        @Override
        public void interceptTestMethod(
                InvocationInterceptor.Invocation<Void> test,
                ReflectiveInvocationContext<Method> method,
                ExtensionContext context)
                throws Throwable {
            var failure = new AtomicReference<Throwable>();
            Thread thread = Thread.ofPlatform().daemon().stackSize(STACK_BYTES).start(() -> {
                try {
                    test.proceed();
                } catch (Throwable e) {
                    failure.set(e);
                }
            });
            thread.join();
            if (failure.get() != null) {
                throw failure.get();
            }
        }
    }

    @BeforeEach
    void createTable() {
        session.execute("CREATE TABLE t AS SELECT i AS a, i % 3 AS b FROM generate_series(1, 10) AS s(i)");
    }

    /** The parts for 1 to {@code count}, each with its number in place of {@code #} and the one before in place of an at sign. */
    static String join(int count, String separator, String part) {
        return IntStream.rangeClosed(1, count)
                .mapToObj(i -> part.replace("#", Integer.toString(i)).replace("@", Integer.toString(i - 1)))
                .collect(Collectors.joining(separator));
    }

    static String nest(int depth, String before, String core, String after) {
        return before.repeat(depth) + core + after.repeat(depth);
    }

    /** The one row of a query. */
    String row(String query) {
        return String.join("\n", texts(session.sql(query).execute()));
    }
}
