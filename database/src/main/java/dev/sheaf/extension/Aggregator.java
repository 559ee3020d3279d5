package dev.sheaf.extension;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * An aggregate function as a state that values are folded into. Workers fold their own rows into their own states,
 * which are then encoded, decoded and merged, so the result must not depend on the order or the split of the rows.
 *
 * <p>Several threads call an aggregator at once, but never change one state at once. A group without values is NULL
 * without a call.
 *
 * @param <A> a value
 * @param <S> the state, which may be mutable or not, but never null
 * @param <R> the result
 */
public interface Aggregator<A extends @Nullable Object, S, R extends @Nullable Object> {
    /** A new state that has seen no value. */
    S empty();

    /** The state after one more value. It may change {@code state} and return it. */
    S add(S state, A value);

    /** The state after the values of both. It may change either and return it. */
    S merge(S left, S right);

    /** It must leave {@code state} as it is, because a window goes on adding to it. */
    R finish(S state);

    /** By default Java's serialization, which needs a {@code Serializable} state and is slow for many groups. */
    default byte[] encode(S state) throws IOException {
        return SerializedStates.write(state);
    }

    /** The inverse of {@link #encode}. It only ever gets bytes that came from there. */
    @SuppressWarnings("unchecked") // The bytes are those of an S.
    default S decode(byte[] bytes) throws IOException {
        return (S) SerializedStates.read(bytes, getClass().getClassLoader());
    }
}
