package dev.sheaf.database;

import java.io.PrintWriter;
import java.util.List;

/**
 * How the command finds the optional server. An implementation's fields are further options of {@code sheaf serve}.
 *
 * @param <D> the public database, whose package uses this one and may therefore not be named here
 */
public interface ServerLauncher<D> {
    /**
     * Serves {@code database} and the local folders {@code data}. Once it is ready, it writes how to connect to {@code out}, and runs
     * {@code waitForEnd}. It closes the server when that returns.
     */
    void serve(D database, List<String> data, PrintWriter out, Runnable waitForEnd);
}
