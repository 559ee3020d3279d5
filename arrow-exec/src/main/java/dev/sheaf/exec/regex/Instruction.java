package dev.sheaf.exec.regex;

/** A step of a {@link Program}. Each names those that may follow it by their index. */
sealed interface Instruction {
    /** Takes one character. */
    record Consume(CharSet characters, int next) implements Instruction {}

    /** Goes both ways. A match by the preferred way wins over any by the other. */
    record Split(int preferred, int other) implements Instruction {}

    /** Takes any number of characters, and prefers more. It is a loop of the two above, made one for speed. */
    record Run(CharSet characters, int next) implements Instruction {}

    record Check(Assertion assertion, int next) implements Instruction {}

    /** Notes the place. Group {@code g} starts at slot {@code 2g} and ends at slot {@code 2g + 1}. */
    record Save(int slot, int next) implements Instruction {}

    record Accept() implements Instruction {}
}
