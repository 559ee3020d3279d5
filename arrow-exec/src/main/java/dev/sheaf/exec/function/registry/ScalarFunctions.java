package dev.sheaf.exec.function.registry;

import dev.sheaf.exec.function.scalar.EnumFunctions;
import dev.sheaf.exec.function.scalar.Extremes;
import dev.sheaf.exec.function.scalar.Overload;
import dev.sheaf.exec.function.scalar.Raising;
import dev.sheaf.exec.function.scalar.json.JsonBuilding;
import dev.sheaf.exec.function.scalar.json.JsonChanging;
import dev.sheaf.exec.function.scalar.json.JsonListing;
import dev.sheaf.exec.function.scalar.json.JsonSearching;
import dev.sheaf.exec.function.scalar.json.JsonTesting;
import dev.sheaf.exec.function.scalar.nested.ListBuilding;
import dev.sheaf.exec.function.scalar.nested.ListPicking;
import dev.sheaf.exec.function.scalar.nested.ListSearching;
import dev.sheaf.exec.function.scalar.nested.ListSeries;
import dev.sheaf.exec.function.scalar.nested.ListSets;
import dev.sheaf.exec.function.scalar.nested.ListSummaries;
import dev.sheaf.exec.function.scalar.nested.MapFunctions;
import dev.sheaf.exec.function.scalar.nested.StructFunctions;
import dev.sheaf.exec.function.scalar.nested.VectorFunctions;
import dev.sheaf.exec.function.scalar.number.Arithmetic;
import dev.sheaf.exec.function.scalar.number.Divisors;
import dev.sheaf.exec.function.scalar.number.Mathematics;
import dev.sheaf.exec.function.scalar.number.Rounding;
import dev.sheaf.exec.function.scalar.number.UnsignedRange;
import dev.sheaf.exec.function.scalar.text.Assembling;
import dev.sheaf.exec.function.scalar.text.Characters;
import dev.sheaf.exec.function.scalar.text.Digests;
import dev.sheaf.exec.function.scalar.text.Displays;
import dev.sheaf.exec.function.scalar.text.Distances;
import dev.sheaf.exec.function.scalar.text.Encodings;
import dev.sheaf.exec.function.scalar.text.FilePaths;
import dev.sheaf.exec.function.scalar.text.GlobPattern;
import dev.sheaf.exec.function.scalar.text.Graphemes;
import dev.sheaf.exec.function.scalar.text.Identifiers;
import dev.sheaf.exec.function.scalar.text.RegexSearches;
import dev.sheaf.exec.function.scalar.text.RegularExpressions;
import dev.sheaf.exec.function.scalar.text.Searching;
import dev.sheaf.exec.function.scalar.text.Slicing;
import dev.sheaf.exec.function.scalar.text.Splitting;
import dev.sheaf.exec.function.scalar.text.Templates;
import dev.sheaf.exec.function.scalar.time.DateArithmetic;
import dev.sheaf.exec.function.scalar.time.DateBuckets;
import dev.sheaf.exec.function.scalar.time.DateConversions;
import dev.sheaf.exec.function.scalar.time.DateParts;
import dev.sheaf.exec.function.scalar.time.DateTexts;
import dev.sheaf.exec.function.scalar.time.DateUnits;
import dev.sheaf.exec.function.scalar.time.IntervalArithmetic;
import dev.sheaf.exec.function.scalar.time.Spans;
import dev.sheaf.exec.function.sketch.SketchFunctions;
import java.util.List;

/** The built-in scalar functions, by the sections of {@code docs/reference/functions.md}. Earlier overloads are tried first. */
public final class ScalarFunctions {
    /** One table of the reference. */
    public record Section(String title, List<Overload> overloads) {}

    public static final List<Section> SECTIONS = List.of(
            new Section("Arithmetic", Arithmetic.operators()),
            new Section("Bits", Arithmetic.bitOperators()),
            new Section("Sign and rounding", Rounding.functions()),
            new Section("Powers and logarithms", Mathematics.powers()),
            new Section("Trigonometry", Mathematics.trigonometry()),
            new Section("Other functions of floats", Mathematics.others()),
            new Section("Divisors and products", Divisors.functions()),
            new Section("Unsigned integers", UnsignedRange.functions()),
            new Section("ENUM", EnumFunctions.functions()),
            new Section("Choosing", Extremes.functions()),
            new Section("Failing", Raising.functions()),
            new Section("Measuring and searching text", Searching.functions()),
            new Section("Matching globs", GlobPattern.functions()),
            new Section("Parts of text", Slicing.functions()),
            new Section("Assembling text", Assembling.functions()),
            new Section("Templates", Templates.functions()),
            new Section("Distances between texts", Distances.functions()),
            new Section("Converting characters", Characters.functions()),
            new Section("Encodings", Encodings.functions()),
            new Section("Digests", Digests.functions()),
            new Section("UUIDs", Identifiers.functions()),
            new Section("Grapheme clusters", Graphemes.functions()),
            new Section("Paths of files", FilePaths.functions()),
            new Section("Numbers for people", Displays.functions()),
            new Section("Regular expressions", RegularExpressions.functions()),
            new Section("More searches by regular expressions", RegexSearches.functions()),
            new Section("Interval arithmetic", IntervalArithmetic.operators()),
            new Section("Adding to dates and times", DateArithmetic.additions()),
            new Section("Subtracting from dates and times", DateArithmetic.subtractions()),
            new Section("Fields of dates and times", DateParts.functions()),
            new Section("Units of time", DateUnits.functions()),
            new Section("Strides of time", DateBuckets.functions()),
            new Section("Spans of time", Spans.functions()),
            new Section("Making dates and times", DateConversions.making()),
            new Section("Converting dates and times", DateConversions.functions()),
            new Section("Dates and times as text", DateTexts.functions()),
            new Section("Splitting text", Splitting.functions()),
            new Section("Assembling lists", ListBuilding.functions()),
            new Section("Series as lists", ListSeries.functions()),
            new Section("Parts of lists", ListPicking.byPosition()),
            new Section("Reordering lists", ListPicking.reordering()),
            new Section("Lists as sets", ListSets.functions()),
            new Section("Measuring lists", ListSearching.measuring()),
            new Section("Searching lists", ListSearching.searching()),
            new Section("Summarizing lists", ListSummaries.functions()),
            new Section("Vectors", VectorFunctions.functions()),
            new Section("Structs", StructFunctions.functions()),
            new Section("Maps", MapFunctions.functions()),
            new Section("Searching JSON", JsonSearching.functions()),
            new Section("Testing JSON", JsonTesting.functions()),
            new Section("Building JSON", JsonBuilding.functions()),
            new Section("Changing JSON", JsonChanging.functions()),
            new Section("Listing JSON", JsonListing.functions()),
            new Section("Sketches", SketchFunctions.functions()));

    private ScalarFunctions() {}

    static List<Overload> all() {
        return SECTIONS.stream()
                .flatMap(section -> section.overloads().stream())
                .toList();
    }
}
