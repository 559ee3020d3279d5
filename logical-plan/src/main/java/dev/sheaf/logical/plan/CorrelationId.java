package dev.sheaf.logical.plan;

import java.util.concurrent.atomic.AtomicLong;

/** Names the subquery or dependent join that binds an outer reference, however deep the reference lies. */
public record CorrelationId(long id) {
    private static final AtomicLong IDS = new AtomicLong();

    public static CorrelationId fresh() {
        return new CorrelationId(IDS.incrementAndGet());
    }
}
