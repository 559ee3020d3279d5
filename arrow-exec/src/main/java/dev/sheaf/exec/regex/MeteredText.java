package dev.sheaf.exec.regex;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.stop.Checkpoint;

/**
 * A text that counts what a matcher reads of it. One search is linear, but finding all matches need not be: in a run of
 * a's, {@code a*b|a} reads to the end before it settles for each single {@code a}.
 */
final class MeteredText implements CharSequence {
    /** Reading a shorter text again for each of its characters is still quick. */
    private static final int SHORT_LENGTH = 256;

    /** A step is one instruction for one character. */
    private static final int STEPS_PER_CHECKPOINT = 1 << 17;

    private static final int MAX_PASSES = 100;
    private static final int SPARE_READS = 10_000_000;

    private final String text;
    private final int instructions;
    private long readsLeft;
    private int steps;

    private MeteredText(String text, int instructions) {
        this.text = text;
        this.instructions = instructions;
        this.readsLeft = (long) MAX_PASSES * text.length() + SPARE_READS;
    }

    /** The text itself if matching it is quick in any case, since RE2/J has a faster search in a string. */
    static CharSequence of(String text, int instructions) {
        return text.length() < SHORT_LENGTH && text.length() * instructions < STEPS_PER_CHECKPOINT
                ? text
                : new MeteredText(text, instructions);
    }

    @Override
    public char charAt(int index) {
        if (--readsLeft < 0) {
            throw new SheafException(
                    ErrorKind.RESOURCE,
                    "The regular expression backs up too often in a text of " + text.length()
                            + " characters: the limit is " + MAX_PASSES + " passes over it");
        }
        steps += instructions;
        if (steps > STEPS_PER_CHECKPOINT) {
            steps = 0;
            Checkpoint.pass();
        }
        return text.charAt(index);
    }

    @Override
    public int length() {
        return text.length();
    }

    @Override
    public CharSequence subSequence(int start, int end) {
        return text.substring(start, end);
    }

    @Override
    public String toString() {
        return text;
    }
}
