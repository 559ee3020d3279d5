package dev.sheaf.engine.differential;

/** The kinds of value that compare with each other. */
enum Kind {
    NUMBER,
    TEXT;

    static Kind random(Dice dice) {
        return dice.percent(80) ? NUMBER : TEXT;
    }

    /** From so few values that joins match and rows repeat. */
    String literal(Dice dice) {
        return this == NUMBER
                ? Integer.toString(dice.below(5))
                : dice.oneOf("'a'", "'b'", "''", "'longer than twelve bytes'");
    }

    String literalOrNull(Dice dice) {
        if (dice.percent(20)) {
            return this == NUMBER ? "CAST(NULL AS INTEGER)" : "CAST(NULL AS VARCHAR)";
        }
        return literal(dice);
    }
}
