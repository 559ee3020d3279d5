package dev.sheaf.cli;

import dev.sheaf.database.result.TextTable;
import java.io.IOException;
import java.io.Writer;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Spells out the characters that could command a terminal, as in {@code \x1B}. Line feeds and tabs pass, since they lay
 * out the text.
 */
final class SpelledControls extends Writer {
    private final Writer target;
    private final BooleanSupplier isNeeded;
    private @Nullable Boolean spells;

    /** For text that only people read. */
    SpelledControls(Writer target) {
        this(target, () -> true);
    }

    /** {@code isNeeded} may be slow: it is asked once, and only if such a character comes. */
    SpelledControls(Writer target, BooleanSupplier isNeeded) {
        this.target = target;
        this.isNeeded = isNeeded;
    }

    @Override
    public void write(char[] characters, int offset, int length) throws IOException {
        int start = offset;
        for (int at = offset; at < offset + length; at++) {
            char character = characters[at];
            if (TextTable.isControl(character) && character != '\n' && character != '\t' && spells()) {
                target.write(characters, start, at - start);
                target.write(TextTable.printable(String.valueOf(character)));
                start = at + 1;
            }
        }
        target.write(characters, start, offset + length - start);
    }

    private boolean spells() {
        if (spells == null) {
            spells = isNeeded.getAsBoolean();
        }
        return spells;
    }

    @Override
    public void flush() throws IOException {
        target.flush();
    }

    @Override
    public void close() throws IOException {
        target.close();
    }
}
