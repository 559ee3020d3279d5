package dev.sheaf.exec.function.scalar.number;

import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.function.Kernel;
import dev.sheaf.exec.function.kernel.KernelErrors;
import dev.sheaf.exec.function.kernel.Kernels;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Selection;

/** Arithmetic on REAL and DOUBLE. Infinities and NaN pass through, but finite operands may not give rise to one. */
record FloatArithmetic(ArithmeticOperator operator, CallSite call) implements Kernel {
    private static final long EXPONENT = 0x7FF0_0000_0000_0000L;
    private static final long EXPONENT_ONE = 0x0010_0000_0000_0000L;

    @Override
    public void apply(FlatVector[] arguments, Selection selection, FlatVector result) {
        var left = (FixedVector) arguments[0];
        var right = (FixedVector) arguments[1];
        var results = (FixedVector) result;
        boolean isReal = call.result().kind() == TypeKind.REAL;
        int[] rows = selection.rows();
        long exponents = 0;
        for (int i = 0; i < selection.count(); i++) {
            int row = rows[i];
            double value = compute(operator, left.getDouble(row), right.getDouble(row));
            results.setDouble(row, isReal ? (float) value : value);
            // Only the exponent of an infinity or a NaN carries into the sign.
            exponents |= (results.values()[row] & EXPONENT) + EXPONENT_ONE;
        }
        if (exponents < 0) {
            for (int i = 0; i < selection.count(); i++) {
                check(arguments, results.getDouble(rows[i]), rows[i]);
            }
        }
    }

    /** Unlike a switch, tests that are the same for every row are hoisted out of the loop by the JIT. */
    private static double compute(ArithmeticOperator operator, double left, double right) {
        if (operator == ArithmeticOperator.MULTIPLY) {
            return left * right;
        }
        if (operator == ArithmeticOperator.ADD) {
            return left + right;
        }
        if (operator == ArithmeticOperator.SUBTRACT) {
            return left - right;
        }
        return operator == ArithmeticOperator.DIVIDE ? left / right : left % right;
    }

    private void check(FlatVector[] arguments, double result, int row) {
        double left = Kernels.doubleAt(arguments[0], row);
        double right = Kernels.doubleAt(arguments[1], row);
        if (operator.divides() && right == 0 && !Double.isNaN(left)) {
            throw KernelErrors.divisionByZero();
        }
        if (!Double.isFinite(result) && Double.isFinite(left) && Double.isFinite(right)) {
            throw operator.overflow(call, arguments, row);
        }
    }
}
