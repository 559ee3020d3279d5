package dev.sheaf.exec.function.scalar.nested;

import static dev.sheaf.exec.function.scalar.Definition.function;
import static dev.sheaf.exec.function.scalar.nested.NestedRow.building;
import static dev.sheaf.exec.type.DataType.BIGINT;
import static dev.sheaf.exec.type.DataType.INTERVAL;
import static dev.sheaf.exec.type.DataType.TIMESTAMP;
import static dev.sheaf.exec.type.DataType.TIMESTAMPTZ;

import dev.sheaf.exec.function.kernel.KernelErrors;
import dev.sheaf.exec.function.scalar.Overload;
import dev.sheaf.exec.time.CivilCalendar;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Interval;
import java.util.List;

/** {@code range} and {@code generate_series} as lists, with the values that the table functions of those names give. */
public final class ListSeries {

    private ListSeries() {}

    public static List<Overload> functions() {
        return List.of(
                integers("range", "The integers from a start (0) up to but without a stop, by a step (1).", false),
                timestamps("range", "The timestamps from a start up to but without a stop.", TIMESTAMP, false),
                timestamps("range", "The same for instants, stepping in UTC.", TIMESTAMPTZ, false),
                integers("generate_series", "As `range`, with the stop.", true),
                timestamps("generate_series", "As `range`, with the stop.", TIMESTAMP, true),
                timestamps("generate_series", "As `range`, with the stop.", TIMESTAMPTZ, true));
    }

    private static Overload integers(String name, String description, boolean includesStop) {
        return function(name, description)
                .takes(BIGINT)
                .optionally(BIGINT)
                .optionally(BIGINT)
                .returns(DataType.list(BIGINT))
                .kernelWith(building(row -> addIntegers(row, includesStop)));
    }

    private static Overload timestamps(String name, String description, DataType type, boolean includesStop) {
        return function(name, description)
                .takes(type, type, INTERVAL)
                .returns(DataType.list(type))
                .kernelWith(building(row -> addTimestamps(row, includesStop)));
    }

    private static void addIntegers(NestedRow row, boolean includesStop) {
        int count = row.argumentCount();
        long start = count == 1 ? 0 : row.number(0);
        long stop = row.number(count == 1 ? 0 : 1);
        long step = count == 3 ? row.number(2) : 1;
        requireFewSteps(start, stop, (double) step);
        for (long value = start; value == stop ? includesStop : (value < stop) == (step > 0); value += step) {
            row.addNumber(value);
            if ((value + step < value) == (step > 0)) {
                return;
            }
        }
    }

    /** Each value is the previous one plus the step, so monthly from January 31 gives February 28 and March 28. */
    private static void addTimestamps(NestedRow row, boolean includesStop) {
        long stop = row.number(1);
        Interval step = row.interval(2);
        double fixedPart = (double) step.days() * Interval.MICROS_PER_DAY + (double) step.micros();
        if (fixedPart * step.months() < 0) {
            throw KernelErrors.data("A series cannot step by an interval whose parts have opposite signs");
        }
        double length = fixedPart + (double) step.months() * Interval.DAYS_PER_MONTH * Interval.MICROS_PER_DAY;
        requireFewSteps(row.number(0), stop, length);
        try {
            long value = row.number(0);
            while (value == stop ? includesStop : (value < stop) == (length > 0)) {
                row.addNumber(value);
                value = advance(value, step);
            }
        } catch (ArithmeticException _) {
            throw KernelErrors.data("A series steps beyond the range of TIMESTAMP");
        }
    }

    private static long advance(long micros, Interval step) {
        long day = Math.floorDiv(micros, Interval.MICROS_PER_DAY);
        long days = CivilCalendar.addMonths(day, step.months()) - day + step.days();
        return Math.addExact(micros, Math.addExact(Math.multiplyExact(days, Interval.MICROS_PER_DAY), step.micros()));
    }

    private static void requireFewSteps(long start, long stop, double step) {
        if (step == 0) {
            throw KernelErrors.data("The step of a series cannot be zero");
        }
        if (((double) stop - (double) start) / step > ListBuilding.MAX_ELEMENTS) {
            throw KernelErrors.data("A series as a list may have at most " + ListBuilding.MAX_ELEMENTS
                    + " elements: put a longer one in FROM, with constant arguments");
        }
    }
}
