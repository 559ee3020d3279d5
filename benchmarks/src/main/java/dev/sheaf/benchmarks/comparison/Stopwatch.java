package dev.sheaf.benchmarks.comparison;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Times a trial in a new JVM, so that no other trial has warmed it. The engines take turns query by query, so that
 * whatever else slows the machine slows both. Every answer is compared, outside the timed part.
 *
 * <p>The new JVM prints a line for each engine and unit, with the milliseconds of each run.
 */
final class Stopwatch {
    private Stopwatch() {}

    static Measurement measure(Trial trial, Scale scale, int threads, Map<String, String> sheafSettings)
            throws IOException, InterruptedException {
        var common = new ArrayList<>(List.of(trial.name(), scale.folder().toString(), String.valueOf(threads)));
        sheafSettings.forEach((name, value) -> common.add(name + "=" + value));
        if (trial == Trial.COLD) {
            return measureCold(scale, common);
        }
        List<Timing> all = inNewJvm("SHEAF,DUCKDB", 1 + scale.warmups() + scale.rounds(), common).stream()
                .map(runs -> Timing.of(runs, scale.warmups()))
                .toList();
        return new Measurement(trial, scale, all.subList(0, all.size() / 2), all.subList(all.size() / 2, all.size()));
    }

    /** Each engine has a JVM to itself for each pass, or Sheaf's code would be compiled during DuckDB's turns. */
    private static Measurement measureCold(Scale scale, List<String> arguments)
            throws IOException, InterruptedException {
        var passes = new EnumMap<Engine, List<List<double[]>>>(Engine.class);
        for (int round = 0; round < scale.rounds(); round++) {
            for (Engine engine : Engine.values()) {
                passes.computeIfAbsent(engine, _ -> new ArrayList<>()).add(inNewJvm(engine.name(), 1, arguments));
            }
        }
        List<List<Timing>> timings =
                passes.values().stream().map(Stopwatch::medians).toList();
        return new Measurement(Trial.COLD, scale, timings.getFirst(), timings.getLast());
    }

    private static List<Timing> medians(List<List<double[]>> passes) {
        return IntStream.range(0, passes.getFirst().size())
                .mapToDouble(unit -> Timing.median(passes.stream().mapToDouble(pass -> pass.get(unit)[0])))
                .mapToObj(median -> new Timing(median, median))
                .toList();
    }

    private static List<double[]> inNewJvm(String engines, int runs, List<String> rest)
            throws IOException, InterruptedException {
        var arguments = new ArrayList<>(List.of(engines, String.valueOf(runs)));
        arguments.addAll(rest);
        return Processes.output(Processes.java(Stopwatch.class, arguments))
                .lines()
                .filter(line -> line.startsWith("ms "))
                .map(line -> Pattern.compile(" ")
                        .splitAsStream(line)
                        .skip(1)
                        .mapToDouble(Double::parseDouble)
                        .toArray())
                .toList();
    }

    /** Takes the engines, the number of runs, the trial, its folder, the threads, and then Sheaf's settings. */
    static void main(String[] arguments) throws IOException, SQLException, InterruptedException {
        List<Engine> engines = Pattern.compile(",")
                .splitAsStream(arguments[0])
                .map(Engine::valueOf)
                .toList();
        Trial trial = Trial.valueOf(arguments[2]);
        Path folder = Path.of(arguments[3]);
        List<List<String>> units = trial.units(folder);
        var sides = new ArrayList<Connections>();
        for (Engine engine : engines) {
            sides.add(new Connections(engine, trial, folder, settings(engine, trial, arguments)));
        }
        var millis = new double[sides.size()][units.size()][Integer.parseInt(arguments[1])];
        for (int run = 0; run < millis[0][0].length; run++) {
            for (int unit = 0; unit < units.size(); unit++) {
                var answers = new ArrayList<List<Answer>>();
                for (int side = 0; side < sides.size(); side++) {
                    long start = System.nanoTime();
                    answers.add(sides.get(side).answer(units.get(unit)));
                    millis[side][unit][run] = Timing.millisSince(start);
                }
                requireSame(answers.getFirst(), answers.getLast(), trial, unit);
            }
        }
        for (Connections side : sides) {
            side.close();
        }
        Arrays.stream(millis)
                .flatMap(Arrays::stream)
                .forEach(runs -> System.out.println(
                        Arrays.stream(runs).mapToObj(Double::toString).collect(Collectors.joining(" ", "ms ", ""))));
    }

    private static Map<String, String> settings(Engine engine, Trial trial, String[] arguments) {
        var settings = new LinkedHashMap<>(Map.of("threads", arguments[4]));
        if (engine == Engine.DUCKDB) {
            // TPC-DS divides integers as the standard does.
            settings.put("integer_division", String.valueOf(trial == Trial.TPCDS));
            return settings;
        }
        if (trial.cache == Trial.Cache.OFF) {
            settings.put("column_cache", "off");
        }
        Arrays.stream(arguments)
                .skip(5)
                .map(pair -> pair.split("=", 2))
                .forEach(pair -> settings.put(pair[0], pair[1]));
        return settings;
    }

    private static void requireSame(List<Answer> own, List<Answer> others, Trial trial, int unit) throws SQLException {
        for (int query = 0; query < own.size(); query++) {
            Optional<String> difference = own.get(query).differenceFrom(others.get(query));
            if (difference.isPresent()) {
                throw new SQLException("Sheaf and DuckDB differ on query " + (unit + query + 1) + " of \"" + trial.title
                        + "\": " + difference.get());
            }
        }
    }
}
