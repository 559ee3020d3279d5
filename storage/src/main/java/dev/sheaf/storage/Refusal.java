package dev.sheaf.storage;

import java.io.IOException;

/** A failure of a store that asking again would not mend. Its message is the reason, without the location. */
public final class Refusal extends IOException {
    private static final long serialVersionUID = 1L;

    public Refusal(String reason) {
        super(reason);
    }

    public static Refusal changed() {
        return new Refusal("the file changed while the query was running");
    }
}
