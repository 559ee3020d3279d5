package dev.sheaf.exec.function.scalar.nested;

import static dev.sheaf.exec.function.scalar.Definition.function;
import static dev.sheaf.exec.function.scalar.nested.NestedRow.building;
import static dev.sheaf.exec.type.DataType.BIGINT;
import static dev.sheaf.exec.type.DataType.INTERVAL;
import static dev.sheaf.exec.type.DataType.TIMESTAMP;
import static dev.sheaf.exec.type.DataType.TIMESTAMPTZ;

import dev.sheaf.exec.function.ZoneUse;
import dev.sheaf.exec.function.kernel.KernelErrors;
import dev.sheaf.exec.function.scalar.Overload;
import dev.sheaf.exec.time.TimeZone;
import dev.sheaf.exec.time.ZoneNames;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Interval;
import java.util.List;

/** {@code range} and {@code generate_series} as lists, with the values that the table functions of those names give. */
public final class ListSeries {

    private ListSeries() {}

    public static List<Overload> functions() {
        return List.of(
                integers("range", "The integers from a start (0) up to but without a stop, by a step (1).", false),
                timestamps("range", "The timestamps from a start up to but without a stop.", false),
                instants("range", "The same for instants, by the days of a zone or of the session's.", false),
                integers("generate_series", "As `range`, with the stop.", true),
                timestamps("generate_series", "As `range`, with the stop.", true),
                instants("generate_series", "As `range`, with the stop.", true));
    }

    private static Overload integers(String name, String description, boolean includesStop) {
        return function(name, description)
                .takes(BIGINT)
                .optionally(BIGINT)
                .optionally(BIGINT)
                .returns(DataType.list(BIGINT))
                .kernelWith(building(row -> addIntegers(row, includesStop)));
    }

    private static Overload timestamps(String name, String description, boolean includesStop) {
        return function(name, description)
                .takes(TIMESTAMP, TIMESTAMP, INTERVAL)
                .returns(DataType.list(TIMESTAMP))
                .kernelWith(building(row -> addTimestamps(row, includesStop)));
    }

    private static Overload instants(String name, String description, boolean includesStop) {
        return function(name, description)
                .takes(TIMESTAMPTZ, TIMESTAMPTZ, INTERVAL)
                .optionally(DataType.VARCHAR)
                .returns(DataType.list(TIMESTAMPTZ))
                .inZone(call -> call.arguments().size() > 3 ? ZoneUse.NONE : new ZoneUse.Passed(name))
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
        TimeZone zone = row.argumentCount() > 3 ? ZoneNames.named(row.text(3)) : TimeZone.UTC;
        double fixedPart = (double) step.days() * Interval.MICROS_PER_DAY + (double) step.micros();
        if (fixedPart * step.months() < 0 || (!zone.isFixed() && (double) step.days() * (double) step.micros() < 0)) {
            throw KernelErrors.data("A series cannot step by an interval whose parts have opposite signs");
        }
        double length = fixedPart + (double) step.months() * Interval.DAYS_PER_MONTH * Interval.MICROS_PER_DAY;
        requireFewSteps(row.number(0), stop, length);
        try {
            long value = row.number(0);
            while (value == stop ? includesStop : (value < stop) == (length > 0)) {
                row.addNumber(value);
                value = zone.step(value, step);
            }
        } catch (ArithmeticException _) {
            throw KernelErrors.data("A series steps beyond the range of TIMESTAMP");
        }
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
