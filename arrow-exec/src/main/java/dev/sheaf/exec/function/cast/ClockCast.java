package dev.sheaf.exec.function.cast;

import dev.sheaf.exec.function.kernel.Kernels;
import dev.sheaf.exec.time.TimeZone;
import dev.sheaf.exec.time.Timeline;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Interval;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.vector.FlatVector;

/** Between a TIMESTAMPTZ and the date, the time or the timestamp that a zone's clocks show. */
record ClockCast(DataType from, DataType to, TimeZone zone) implements RowCast {
    @Override
    public boolean convert(FlatVector source, int row, FlatVector result) {
        long ticks = Kernels.longs(source)[row];
        if (to.kind() == TypeKind.TIMESTAMPTZ) {
            Kernels.longs(result)[row] = zone.instant(Timeline.micros(ticks, from));
            return true;
        }
        long micros = zone.wallClock(ticks);
        long converted = switch (to.kind()) {
            case DATE -> Math.floorDiv(micros, Interval.MICROS_PER_DAY);
            case TIME -> Math.floorMod(micros, Interval.MICROS_PER_DAY);
            case TIMESTAMP_NS -> micros * Timeline.NANOS_PER_MICRO;
            default -> micros;
        };
        Kernels.longs(result)[row] = converted;
        return to.kind() != TypeKind.TIMESTAMP_NS || converted / Timeline.NANOS_PER_MICRO == micros;
    }
}
