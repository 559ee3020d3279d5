package dev.sheaf.differential;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The kinds of value. Each numbers its constants by level, and the small tables keep to the first few levels, so that
 * joins match and rows repeat.
 */
enum Kind {
    WHOLE("INTEGER", "BIGINT", "SMALLINT"),
    /** Never more than two places: beyond 38 digits DuckDB gives up places, where Sheaf gives up whole digits. */
    DECIMAL("DECIMAL(9,2)", "DECIMAL(18,1)", "DECIMAL(22,2)"),
    /** Decimals of which some need more than 64 bits. */
    WIDE("DECIMAL(28,2)"),
    /** Integers of which some are at the ends of their type, so that they allow no arithmetic. */
    EXTREME("BIGINT"),
    /** Multiples of a quarter, so that a sum does not depend on its order. */
    FLOAT("DOUBLE", "REAL"),
    TEXT("VARCHAR"),
    DATE("DATE"),
    TIMESTAMP("TIMESTAMP"),
    BOOLEAN("BOOLEAN"),
    /** Short lists of what WHOLE has. */
    LIST("BIGINT[]", "INTEGER[]");

    static final int FEW_LEVELS = 5;
    static final int ALL_LEVELS = 40;

    private static final List<Kind> WEIGHTED = List.of(
            WHOLE, WHOLE, WHOLE, WHOLE, WHOLE, WHOLE, WHOLE, DECIMAL, DECIMAL, TEXT, TEXT, TEXT, DATE, WIDE, FLOAT,
            TIMESTAMP, BOOLEAN, EXTREME, LIST);
    private static final List<String> WORDS = List.of("a", "B_%", "", "a longer é than twelve bytes", "a longer ê");
    private static final List<Long> EXTREMES = List.of(
            0L,
            Long.MAX_VALUE,
            Long.MIN_VALUE,
            1L,
            1L << 32,
            Long.MAX_VALUE - 1,
            Long.MAX_VALUE - 2,
            Long.MIN_VALUE + 1,
            Long.MIN_VALUE + 2,
            -1L,
            (long) Integer.MAX_VALUE,
            Integer.MAX_VALUE + 1L,
            (long) Integer.MIN_VALUE);
    private static final LocalDate FIRST_DAY = LocalDate.of(2024, 2, 28);

    /** The first is the one that expressions cast to. */
    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
    private final List<String> types;

    Kind(String... types) {
        this.types = List.of(types);
    }

    static Kind random(Dice dice) {
        return dice.oneOf(WEIGHTED);
    }

    String columnType(Dice dice) {
        return dice.oneOf(types);
    }

    String nullLiteral() {
        return "CAST(NULL AS " + types.getFirst() + ")";
    }

    String literal(Dice dice) {
        return literal(dice.below(dice.percent(15) ? ALL_LEVELS : FEW_LEVELS));
    }

    String literalOrNull(Dice dice) {
        return dice.percent(15) ? nullLiteral() : literal(dice);
    }

    String literal(int level) {
        return switch (this) {
            case WHOLE -> Integer.toString(level == FEW_LEVELS - 1 ? -1 : level);
            case DECIMAL -> BigDecimal.valueOf(5L * (level - 1), 1).toString();
            case WIDE ->
                level % 4 == 3 ? (level % 8 == 3 ? "" : "-") + level + "00000000000000000000.25" : level + ".00";
            case EXTREME -> "CAST('" + EXTREMES.get(level % EXTREMES.size()) + "' AS BIGINT)";
            case FLOAT ->
                switch (level) {
                    case 3 -> "CAST('NaN' AS DOUBLE)";
                    case 4 -> "CAST('-0.0' AS DOUBLE)";
                    case 6 -> "CAST('inf' AS DOUBLE)";
                    case 9 -> "CAST('-inf' AS DOUBLE)";
                    default -> (level - 1) / 2.0 + "e0";
                };
            case TEXT ->
                "'" + (level < FEW_LEVELS ? WORDS.get(level) : "k" + (10 + level) + "z".repeat(level % 3 * 6)) + "'";
            case DATE -> "DATE '" + day(level) + "'";
            case TIMESTAMP -> "TIMESTAMP '" + day(level / 2 + 1) + (level % 2 == 0 ? " 00:00:00'" : " 23:59:59.5'");
            case BOOLEAN -> Boolean.toString(level % 2 == 0);
            case LIST ->
                IntStream.range(0, level % 4)
                        .mapToObj(i -> (level + i) % 5 == 4 ? "NULL" : WHOLE.literal((level / 4 + 2 * i) % 7))
                        .collect(Collectors.joining(", ", "CAST([", "] AS INTEGER[])"));
        };
    }

    private static LocalDate day(int level) {
        return FIRST_DAY.plusDays(level < FEW_LEVELS ? level : (long) level * level);
    }

    /** A sum has 38 digits, beside which DuckDB rounds off the places of other decimals. PostgreSQL keeps them. */
    String narrowed(String sum) {
        return switch (this) {
            case WHOLE -> "CAST(" + sum + " AS BIGINT)";
            case DECIMAL -> "CAST(" + sum + " AS DECIMAL(24,2))";
            case WIDE -> "CAST(" + sum + " AS DECIMAL(32,2))";
            default -> sum;
        };
    }

    boolean isNumber() {
        return this == WHOLE || this == DECIMAL || this == WIDE || this == FLOAT;
    }

    /** Mostly this kind, and otherwise one that coerces to it. */
    Kind orNarrower(Dice dice) {
        Kind narrower = switch (this) {
            case DECIMAL, EXTREME -> WHOLE;
            case WIDE -> DECIMAL;
            case TIMESTAMP -> DATE;
            default -> this;
        };
        return dice.percent(25) ? narrower : this;
    }

    /** Mostly this kind, and otherwise one that compares with it. */
    Kind peer(Dice dice) {
        List<Kind> peers = switch (this) {
            case WHOLE -> List.of(DECIMAL, DECIMAL, FLOAT, WIDE, EXTREME);
            case DECIMAL -> List.of(WHOLE, WIDE, FLOAT);
            case WIDE, FLOAT -> List.of(WHOLE, DECIMAL);
            case EXTREME -> List.of(WHOLE, WIDE);
            case DATE -> List.of(TIMESTAMP);
            case TIMESTAMP -> List.of(DATE);
            case TEXT, BOOLEAN, LIST -> List.of(this);
        };
        return dice.percent(15) ? dice.oneOf(peers) : this;
    }
}
