package dev.sheaf.database.catalog;

import dev.sheaf.catalog.SequenceCounter;
import dev.sheaf.catalog.SequenceEntry;
import dev.sheaf.error.SheafException;
import dev.sheaf.error.SqlState;
import dev.sheaf.logical.catalog.QualifiedName;
import dev.sheaf.logical.catalog.Sequence;
import dev.sheaf.logical.catalog.SequenceDefinition;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.function.Consumer;

/** Draws on sequences for one session, and remembers the last value of each for {@code currval}. Thread-safe. */
public final class SessionSequences {
    private final Consumer<QualifiedName> writeCheck;
    private final Map<SequenceCounter, Long> lastValues = Collections.synchronizedMap(new WeakHashMap<>());

    /** {@code writeCheck} throws if the session may not change what has that name. */
    public SessionSequences(Consumer<QualifiedName> writeCheck) {
        this.writeCheck = writeCheck;
    }

    Sequence of(SequenceEntry entry) {
        return new Sequence() {
            @Override
            public void next(long[] values, int count) {
                writeCheck.accept(entry.name());
                long drawn = entry.counter().take(count);
                for (int i = 0; i < count; i++) {
                    values[i] = entry.definition().valueAfter(drawn + i).orElseThrow(() -> exhausted(entry));
                }
                lastValues.put(entry.counter(), values[count - 1]);
            }

            @Override
            public long current() {
                Long last = lastValues.get(entry.counter());
                if (last == null) {
                    throw new SheafException(
                            SqlState.NOT_YET_DRAWN,
                            entry.describe() + " has no current value: this session has not yet called nextval");
                }
                return last;
            }
        };
    }

    private static SheafException exhausted(SequenceEntry entry) {
        SequenceDefinition definition = entry.definition();
        return new SheafException(
                SqlState.SEQUENCE_EXHAUSTED,
                entry.describe() + " has reached its "
                        + (definition.increment() > 0
                                ? "maximum value, " + definition.max()
                                : "minimum value, " + definition.min()));
    }
}
