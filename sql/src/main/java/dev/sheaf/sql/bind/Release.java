package dev.sheaf.sql.bind;

/** What {@code version()} says. A test holds it to the version of the build. */
final class Release {
    static final String VERSION = "0.1.0";

    private Release() {}
}
