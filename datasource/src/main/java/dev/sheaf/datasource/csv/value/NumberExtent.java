package dev.sheaf.datasource.csv.value;

import dev.sheaf.exec.type.DataType;

/** What some numbers ask of their type. The extents of a column's parts add up to that of the whole. */
public final class NumberExtent {
    private boolean fraction;
    private boolean floating;
    private boolean beyondBigint;
    private boolean beyondDouble;
    private int wholeDigits;
    private int scale;

    /** Takes in the value that {@code number} has just read. */
    public void include(NumberText number) {
        fraction |= number.hasFraction();
        floating |= number.hasExponent();
        beyondBigint |= !number.isLong();
        beyondDouble = beyondDouble || !number.isDouble();
        wholeDigits = Math.max(wholeDigits, number.wholeDigits());
        scale = Math.max(scale, number.scale());
    }

    /** Takes in a number that is short enough for any type. */
    public void includeShort(int itsWholeDigits, int itsScale) {
        fraction |= itsScale > 0;
        wholeDigits = Math.max(wholeDigits, itsWholeDigits);
        scale = Math.max(scale, itsScale);
    }

    /** Takes in NaN or an infinity. */
    public void includeNonFinite() {
        floating = true;
    }

    public void add(NumberExtent other) {
        fraction |= other.fraction;
        floating |= other.floating;
        beyondBigint |= other.beyondBigint;
        beyondDouble |= other.beyondDouble;
        wholeDigits = Math.max(wholeDigits, other.wholeDigits);
        scale = Math.max(scale, other.scale);
    }

    /** Whether all are written as whole numbers. */
    public boolean isWhole() {
        return !fraction && !floating;
    }

    /** The first of BIGINT, DOUBLE and DECIMAL that holds every value, or else text. Whole numbers are never DOUBLE. */
    public DataType type() {
        if (isWhole() && !beyondBigint) {
            return DataType.BIGINT;
        }
        if (!isWhole() && !beyondDouble) {
            return DataType.DOUBLE;
        }
        return floating || wholeDigits + scale > DataType.MAX_PRECISION
                ? DataType.VARCHAR
                : DataType.decimal(DataType.MAX_PRECISION, scale);
    }
}
