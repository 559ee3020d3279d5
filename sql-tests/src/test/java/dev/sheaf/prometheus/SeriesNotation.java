package dev.sheaf.prometheus;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Scanner;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A line of Prometheus's test format that gives a series, such as {@code up{job="a"} 1 _ stale 0+2x3}.
 *
 * @param values by step, and null where there is none or a native histogram
 */
record SeriesNotation(SortedMap<String, String> labels, List<Double> values, boolean hasHistograms) {
    private static final double STALE = Double.longBitsToDouble(0x7ff0_0000_0000_0002L);
    private static final String QUOTED = "\"(?:[^\"\\\\]|\\\\.)*+\"";
    private static final Pattern LINE = Pattern.compile("([\\w:]*)(?:\\{((?:" + QUOTED + "|[^\"}])*+)})?\\s*(.*)");
    private static final Pattern LABEL = Pattern.compile("(?:(\\w+|" + QUOTED + ")\\s*=\\s*)?(" + QUOTED + ")");
    private static final Pattern HISTOGRAM = Pattern.compile("\\{\\{.*?}}(?:[+-]\\{\\{.*?}})?");
    private static final Pattern REPEAT = Pattern.compile("(.+?)(?:(?<![eE])([+-].+))?x(\\d+)");
    /** Stands for a histogram, or a run of them, while a line is split into words. */
    private static final String NATIVE = "H";

    /** A bare number is a scalar, which has no labels. */
    static SeriesNotation parse(String line) {
        Matcher parts = LINE.matcher(line.matches(".*[\\s}].*") ? line : "{} " + line);
        if (!parts.matches()) {
            throw new IllegalArgumentException("Not a series: " + line);
        }
        var labels = new TreeMap<>(Map.of("__name__", parts.group(1)));
        LABEL.matcher(Objects.requireNonNullElse(parts.group(2), ""))
                .results()
                .forEach(label -> labels.put(
                        label.group(1) == null ? "__name__" : unquote(label.group(1)), unquote(label.group(2))));
        labels.values().removeIf(String::isEmpty);
        var values = new ArrayList<Double>();
        new Scanner(HISTOGRAM.matcher(parts.group(3)).replaceAll(NATIVE))
                .tokens()
                .forEach(word -> expand(word, values));
        return new SeriesNotation(labels, values, parts.group(3).contains("{{"));
    }

    static String unquote(String text) {
        return text.matches("[\"`].*") ? text.substring(1, text.length() - 1).translateEscapes() : text;
    }

    /** {@code _x3} is three gaps, but {@code 1x3} and {@code 1+2x3} are four values. */
    private static void expand(String word, List<Double> values) {
        Matcher repeat = REPEAT.matcher(word);
        if (!repeat.matches()) {
            values.add(value(word));
            return;
        }
        Double value = value(repeat.group(1));
        for (int i = repeat.group(1).equals("_") ? 1 : 0; i <= Integer.parseInt(repeat.group(3)); i++) {
            values.add(value);
            if (repeat.group(2) != null) {
                value += value(repeat.group(2));
            }
        }
    }

    private static Double value(String word) {
        return switch (word) {
            case "_", NATIVE -> null;
            case "stale" -> STALE;
            default -> Double.valueOf(word.replaceAll("(?i)inf", "Infinity").replaceAll("(?i)nan", "NaN"));
        };
    }

    /** The values by their time in milliseconds. */
    SortedMap<Long, Double> samples(long start, long step) {
        var samples = new TreeMap<Long, Double>();
        for (int i = 0; i < values.size(); i++) {
            if (values.get(i) != null) {
                samples.put(start + i * step, values.get(i));
            }
        }
        return samples;
    }
}
