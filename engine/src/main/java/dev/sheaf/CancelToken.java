package dev.sheaf;

import dev.sheaf.database.result.Cancellation;
import java.time.Duration;

/** Stops the scripts that are run with it. It exists before they do, so it works while their caller is blocked. Thread-safe. */
public final class CancelToken {
    private final Cancellation cancellation;

    public CancelToken() {
        this(new Cancellation());
    }

    private CancelToken(Cancellation cancellation) {
        this.cancellation = cancellation;
    }

    /** One that also stops whatever still runs {@code timeout} from now. The rows of a finished query stay readable. */
    public static CancelToken after(Duration timeout) {
        return new CancelToken(Cancellation.ofRunningTime(timeout));
    }

    /** Stops what runs with this token, and whatever is started with it later. */
    public void cancel() {
        cancellation.cancel();
    }

    Cancellation cancellation() {
        return cancellation;
    }
}
