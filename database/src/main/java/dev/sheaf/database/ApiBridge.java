package dev.sheaf.database;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What lies behind the public sessions and frames, for Sheaf's other modules. The API's package installs it as its
 * session class loads, and so stays free of internal types. Its classes are parameters here because it uses this
 * package, which may therefore not name them.
 *
 * @param <S> the session
 * @param <F> the frame
 */
public abstract class ApiBridge<S, F> {
    private static volatile @Nullable ApiBridge<?, ?> installed;

    public static void install(ApiBridge<?, ?> bridge) {
        installed = bridge;
    }

    /** A session must have been opened before. */
    @SuppressWarnings("unchecked") // There is one bridge, and one pair of classes.
    public static <S, F> ApiBridge<S, F> get() {
        return (ApiBridge<S, F>) Objects.requireNonNull(installed);
    }

    public abstract ClientContext database(F frame);

    public abstract ClientContext context(S session);

    /** Fails if the frame belongs to another database. */
    public abstract Query query(F frame, ClientContext database);

    public abstract F frame(S session, Query query);
}
