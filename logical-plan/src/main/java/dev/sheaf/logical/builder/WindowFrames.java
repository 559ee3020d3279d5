package dev.sheaf.logical.builder;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.function.WindowFrame;
import dev.sheaf.exec.function.WindowFrame.Bound;
import dev.sheaf.exec.function.WindowFrame.Offset;
import dev.sheaf.exec.function.WindowFrame.Unit;
import dev.sheaf.exec.time.TimeZone;
import dev.sheaf.exec.time.Timeline;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.logical.plan.Expr;
import java.util.List;

/** Checks window frames, and gives their offsets the types that execution expects. */
public final class WindowFrames {
    private WindowFrames() {}

    /** {@code frame} as it was written, for a window whose sort keys have the types {@code keys}. */
    public static WindowFrame resolve(WindowFrame frame, List<DataType> keys) {
        if (side(frame.start(), -1) > side(frame.end(), 1)) {
            throw invalid("A window frame cannot start after it ends, as " + frame + " does");
        }
        return new WindowFrame(
                frame.unit(),
                resolve(frame.start(), frame.unit(), keys),
                resolve(frame.end(), frame.unit(), keys),
                frame.exclusion());
    }

    private static int side(Bound bound, int ifUnbounded) {
        return switch (bound) {
            case WindowFrame.Unbounded _ -> ifUnbounded;
            case WindowFrame.Current _ -> 0;
            case Offset offset -> offset.preceding() ? -1 : 1;
        };
    }

    private static Bound resolve(Bound bound, Unit unit, List<DataType> keys) {
        if (!(bound instanceof Offset(Scalar written, boolean preceding, TimeZone _))) {
            return bound;
        }
        if (written.isNull()) {
            throw invalid("The offset of a window frame must not be NULL");
        }
        DataType type = unit == Unit.RANGE ? distanceType(written.type(), keys) : countType(written.type(), unit);
        Scalar distance = Conversions.evaluate(Conversions.cast(new Expr.Literal(written), type));
        if (distance.compareTo(Scalar.ofLong(type, 0)) < 0
                || (type.isFloating() && Double.isNaN(distance.asDouble()))) {
            throw invalid("The offset of a window frame must not be negative or NaN, but is " + distance);
        }
        boolean countsDays = unit == Unit.RANGE && keys.getFirst().equals(DataType.TIMESTAMPTZ) && distance.high() != 0;
        return new Offset(distance, preceding, countsDays ? SessionZone.current() : TimeZone.UTC);
    }

    private static DataType countType(DataType written, Unit unit) {
        if (!written.isInteger() && !written.equals(DataType.VARCHAR)) {
            throw invalid("The offset of a " + unit + " frame must be an integer, not of type " + written);
        }
        return DataType.BIGINT;
    }

    private static DataType distanceType(DataType written, List<DataType> keys) {
        if (keys.size() != 1) {
            throw invalid("A RANGE frame with an offset needs exactly one ORDER BY key, not " + keys.size());
        }
        DataType key = keys.getFirst();
        boolean isText = written.equals(DataType.VARCHAR);
        if (key.isNumeric() && (written.isNumeric() || isText)) {
            return key.isFloating() || isText ? DataType.DOUBLE : written;
        }
        if (key.equals(DataType.DATE) && written.isInteger()) {
            return written;
        }
        boolean isTemporal = Timeline.isPoint(key) || key.equals(DataType.TIME) || key.equals(DataType.INTERVAL);
        if (isTemporal && (written.equals(DataType.INTERVAL) || isText)) {
            return DataType.INTERVAL;
        }
        throw invalid("A RANGE frame cannot measure a key of type " + key + " by an offset of type " + written);
    }

    private static SheafException invalid(String message) {
        return new SheafException(ErrorKind.INVALID, message);
    }
}
