package dev.sheaf.database;

import dev.sheaf.sql.SqlScript;
import dev.sheaf.storage.SizedCache;

/** The texts that a database has parsed last, so that a repeated one is not parsed again. Thread-safe. */
final class ParsedScripts {
    /** A parse tree takes up to about 500 bytes for each character, so these take up to 1/64 of the heap. */
    private static final long CHARACTERS = Math.min(Runtime.getRuntime().maxMemory() / 64 / 500, 1 << 18);

    private final SizedCache<String, Parsed> recent = new SizedCache<>(CHARACTERS, Parsed::characters);

    private record Parsed(SqlScript script, long characters) {}

    SqlScript parse(String text) {
        return text.length() > CHARACTERS / 2
                ? SqlScript.of(text)
                : recent.get(text, _ -> new Parsed(SqlScript.of(text), text.length()))
                        .script();
    }

    void clear() {
        recent.resize(0);
    }
}
