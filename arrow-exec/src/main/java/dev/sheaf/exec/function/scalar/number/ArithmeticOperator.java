package dev.sheaf.exec.function.scalar.number;

import dev.sheaf.error.SheafException;
import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.function.Kernel;
import dev.sheaf.exec.function.cast.TextForms;
import dev.sheaf.exec.function.kernel.KernelErrors;
import dev.sheaf.exec.vector.FlatVector;

/** The binary operators of arithmetic. */
enum ArithmeticOperator {
    ADD("+"),
    SUBTRACT("-"),
    MULTIPLY("*"),
    DIVIDE("/"),
    REMAINDER("%");

    private final String symbol;

    ArithmeticOperator(String symbol) {
        this.symbol = symbol;
    }

    Kernel kernel(CallSite call) {
        if (!call.result().isFloating()) {
            return new ExactArithmetic(this, call);
        }
        return call.type(0).isDecimal() ? WideQuotient.kernel(call) : new FloatArithmetic(this, call);
    }

    boolean divides() {
        return this == DIVIDE || this == REMAINDER;
    }

    SheafException overflow(CallSite call, FlatVector[] arguments, int row) {
        String left = TextForms.format(arguments[0].get(row, call.type(0)));
        String right = TextForms.format(arguments[1].get(row, call.type(1)));
        return KernelErrors.overflow(left + " " + symbol + " " + right, call.result());
    }
}
