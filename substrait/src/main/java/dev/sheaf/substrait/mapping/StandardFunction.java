package dev.sheaf.substrait.mapping;

import static dev.sheaf.substrait.mapping.Extension.AGGREGATE_APPROX;
import static dev.sheaf.substrait.mapping.Extension.AGGREGATE_GENERIC;
import static dev.sheaf.substrait.mapping.Extension.ARITHMETIC;
import static dev.sheaf.substrait.mapping.Extension.ARITHMETIC_DECIMAL;
import static dev.sheaf.substrait.mapping.Extension.BOOLEAN;
import static dev.sheaf.substrait.mapping.Extension.COMPARISON;
import static dev.sheaf.substrait.mapping.Extension.DATETIME;
import static dev.sheaf.substrait.mapping.Extension.LIST;
import static dev.sheaf.substrait.mapping.Extension.LOGARITHMIC;
import static dev.sheaf.substrait.mapping.Extension.ROUNDING;
import static dev.sheaf.substrait.mapping.Extension.ROUNDING_DECIMAL;
import static dev.sheaf.substrait.mapping.Extension.STRING;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A standard function that is one of Sheaf's under another name, with the same arguments in the same order.
 *
 * @param signatures those that the extension defines and Sheaf may write. {@code any} takes every type. A closing
 *     {@code +} repeats the last one, and {@code *} also lets it be left out
 * @param options what makes the standard function mean Sheaf's, where its definition leaves a choice
 */
public record StandardFunction(
        Extension extension, String name, String sheafName, List<String> signatures, Map<String, String> options) {
    private static final String INTEGERS = "i8 i16 i32 i64";
    private static final String NUMBERS = INTEGERS + " fp32 fp64";
    private static final String INTEGER_PAIRS = "i8_i8 i16_i16 i32_i32 i64_i64";
    private static final String NUMBER_PAIRS = INTEGER_PAIRS + " fp32_fp32 fp64_fp64";

    /** Of two with one name, the first is what the name means without options. */
    private static final List<StandardFunction> ALL = Stream.of(
                    renamed(ARITHMETIC, NUMBER_PAIRS, "add=+ subtract=- multiply=* divide=/"),
                    renamed(ARITHMETIC, INTEGER_PAIRS, "modulus=% bitwise_and=& bitwise_or=| bitwise_xor=#"),
                    renamed(ARITHMETIC, NUMBERS, "negate=- abs sum avg min max"),
                    renamed(ARITHMETIC, NUMBERS, "mode"),
                    renamed(ARITHMETIC, "i32", "sign"),
                    renamed(ARITHMETIC, "i64", "factorial"),
                    renamed(ARITHMETIC, INTEGERS, "bitwise_not=~"),
                    renamed(ARITHMETIC, "i32_i32 i64_i32", "shift_left=<< shift_right=>>"),
                    renamed(ARITHMETIC, "fp64", "sqrt exp sin cos tan asin acos atan sinh cosh tanh degrees radians"),
                    renamed(ARITHMETIC, "fp64_fp64", "power=^ atan2 corr"),
                    renamed(ARITHMETIC, "", "row_number rank dense_rank percent_rank cume_dist"),
                    renamed(ARITHMETIC, "i64", "ntile"),
                    renamed(ARITHMETIC, "any", "first_value last_value"),
                    renamed(ARITHMETIC, "any_i32", "nth_value"),
                    renamed(ARITHMETIC, "any_i32_any", "lag lead"),
                    choosing(
                            ARITHMETIC,
                            "fp64",
                            "std_dev=stddev_samp std_dev=stddev variance=var_samp variance",
                            "distribution",
                            "SAMPLE"),
                    choosing(ARITHMETIC, "fp64", "std_dev=stddev_pop variance=var_pop", "distribution", "POPULATION"),
                    renamed(ARITHMETIC_DECIMAL, "dec_dec", "add=+ subtract=- multiply=* divide=/ modulus=%"),
                    renamed(ARITHMETIC_DECIMAL, "dec", "abs sum avg min max"),
                    renamed(LOGARITHMIC, "fp64", "ln log2 log10"),
                    renamed(ROUNDING, "fp32 fp64", "floor ceil"),
                    renamed(ROUNDING_DECIMAL, "dec", "floor ceil"),
                    choosing(ROUNDING, "i32_i32 i64_i32 fp32_i32 fp64_i32", "round", "rounding", "TIE_AWAY_FROM_ZERO"),
                    choosing(ROUNDING_DECIMAL, "dec_i32", "round", "rounding", "TIE_AWAY_FROM_ZERO"),
                    renamed(COMPARISON, "fp64", "is_nan=isnan is_finite=isfinite is_infinite=isinf"),
                    renamed(COMPARISON, "any+", "least_skip_null=least greatest_skip_null=greatest"),
                    renamed(DATETIME, "pts_iday pts_iyear ptstz_iday", "add=+ subtract=-"),
                    renamed(DATETIME, "iday_iday iyear_iyear", "add_intervals=+"),
                    renamed(DATETIME, "date pts ptstz", "min max"),
                    renamed(STRING, "str", "char_length=length octet_length bit_length upper lower initcap reverse"),
                    renamed(STRING, "str_str", "starts_with ends_with contains strpos trim ltrim rtrim"),
                    renamed(STRING, "str_str", "string_split string_agg string_agg=listagg string_agg=group_concat"),
                    renamed(STRING, "str_str+", "concat_ws"),
                    renamed(STRING, "str_i32", "left right"),
                    renamed(STRING, "str_i64", "repeat"),
                    renamed(STRING, "str_i32_str", "lpad rpad"),
                    renamed(STRING, "str_str_str", "replace"),
                    choosing(STRING, "str_str", "like", "case_sensitivity", "CASE_SENSITIVE"),
                    choosing(STRING, "str_str", "like=ilike", "case_sensitivity", "CASE_INSENSITIVE"),
                    choosing(STRING, "str+", "concat=||", "null_handling", "ACCEPT_NULLS"),
                    choosing(STRING, "str+", "concat", "null_handling", "IGNORE_NULLS"),
                    choosing(STRING, "str_i32 str_i32_i32", "substring", "negative_start", "LEFT_OF_BEGINNING"),
                    renamed(BOOLEAN, "bool", "bool_and bool_or bool_and=every"),
                    renamed(AGGREGATE_GENERIC, " any", "count"),
                    choosing(AGGREGATE_GENERIC, "any", "any_value", "ignore_nulls", "TRUE"),
                    renamed(AGGREGATE_APPROX, "any", "approx_count_distinct approx_count_distinct=approx_distinct"),
                    renamed(LIST, "list", "cardinality=len"))
            .flatMap(List::stream)
            .toList();

    private static List<StandardFunction> renamed(Extension extension, String signatures, String names) {
        return parse(extension, signatures, names, Map.of());
    }

    private static List<StandardFunction> choosing(
            Extension extension, String signatures, String names, String option, String value) {
        return parse(extension, signatures, names, Map.of(option, value));
    }

    /** Spaces part the signatures and the names. A name is {@code standard=sheaf}, or one word if the two agree. */
    private static List<StandardFunction> parse(
            Extension extension, String signatures, String names, Map<String, String> options) {
        return Stream.of(names.split(" ", -1))
                .map(pair -> List.of(pair.split("=", -1)))
                .map(pair -> new StandardFunction(
                        extension, pair.getFirst(), pair.getLast(), List.of(signatures.split(" ", -1)), options))
                .toList();
    }

    public static List<StandardFunction> all() {
        return ALL;
    }

    public static List<StandardFunction> named(String name) {
        return ALL.stream().filter(function -> function.name.equals(name)).toList();
    }

    public static List<StandardFunction> standingFor(String sheafName) {
        return ALL.stream()
                .filter(function -> function.sheafName.equals(sheafName))
                .toList();
    }
}
