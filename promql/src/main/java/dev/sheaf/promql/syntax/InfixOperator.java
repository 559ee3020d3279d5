package dev.sheaf.promql.syntax;

import java.util.stream.Stream;

/** The binary operators. */
public enum InfixOperator {
    OR("or", 1),
    AND("and", 2),
    UNLESS("unless", 2),
    EQUAL("==", 3),
    NOT_EQUAL("!=", 3),
    LESS("<", 3),
    LESS_OR_EQUAL("<=", 3),
    GREATER(">", 3),
    GREATER_OR_EQUAL(">=", 3),
    ADD("+", 4),
    SUBTRACT("-", 4),
    MULTIPLY("*", 5),
    DIVIDE("/", 5),
    MODULO("%", 5),
    ATAN2("atan2", 5),
    POWER("^", 6);

    private final String symbol;
    private final int precedence;

    InfixOperator(String symbol, int precedence) {
        this.symbol = symbol;
        this.precedence = precedence;
    }

    static InfixOperator of(String symbol) {
        return Stream.of(values())
                .filter(operator -> operator.symbol.equalsIgnoreCase(symbol))
                .findFirst()
                .orElseThrow(() -> PromqlErrors.unsupported("the operator " + symbol));
    }

    public String symbol() {
        return symbol;
    }

    /** A higher one binds tighter. */
    int precedence() {
        return precedence;
    }

    public boolean isSetOperator() {
        return precedence < EQUAL.precedence;
    }

    public boolean isComparison() {
        return precedence == EQUAL.precedence;
    }
}
