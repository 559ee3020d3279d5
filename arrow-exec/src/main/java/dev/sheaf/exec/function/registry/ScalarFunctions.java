package dev.sheaf.exec.function.registry;

import dev.sheaf.exec.function.scalar.Overload;
import dev.sheaf.exec.function.scalar.number.Arithmetic;
import dev.sheaf.exec.function.scalar.time.DateArithmetic;
import dev.sheaf.exec.function.scalar.time.IntervalArithmetic;
import java.util.List;

/** The built-in scalar functions, by the sections of {@code docs/functions.md}. Earlier overloads are tried first. */
final class ScalarFunctions {
    /** One table of the reference. */
    record Section(String title, List<Overload> overloads) {}

    static final List<Section> SECTIONS = List.of(
            new Section("Arithmetic", Arithmetic.operators()),
            new Section("Bits", Arithmetic.bitOperators()),
            new Section("Interval arithmetic", IntervalArithmetic.operators()),
            new Section("Adding to dates and times", DateArithmetic.additions()),
            new Section("Subtracting from dates and times", DateArithmetic.subtractions()));

    private ScalarFunctions() {}

    static List<Overload> all() {
        return SECTIONS.stream().flatMap(section -> section.overloads().stream()).toList();
    }
}
