package dev.sheaf.differential;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A query or a batch, with its tables and the variation that it also runs under. */
record Trial(DataSet data, Choices choices, List<RandomQuery> queries, Variation variation) {
    private static final int REPORT_PERCENT = 30;

    static Trial generate(DataSet data, Dice dice, Variation variation) {
        List<RandomQuery> queries = dice.percent(data.large() ? 2 * REPORT_PERCENT : REPORT_PERCENT)
                ? ReportGenerator.generate(dice)
                : List.of(Grammar.forQuery(dice, data.large()).queries.statement());
        return new Trial(data, dice.choices(), queries, variation);
    }

    Trial with(Choices edited) {
        return generate(data, new Dice(edited), variation);
    }

    Trial with(DataSet edited) {
        return new Trial(edited, choices, queries, variation);
    }

    String sql() {
        return queries.stream().map(query -> query.sql() + ";").collect(Collectors.joining("\n"));
    }

    boolean reads(Table table) {
        return sql().contains(table.name() + " ");
    }

    /** A script for Sheaf that needs nothing else. */
    String script() {
        Stream<String> setup = data.tables().stream()
                .filter(this::reads)
                .flatMap(table -> Scope.concat(table.creation(), table.moveTo(Path.of(""))).stream());
        return setup.map(statement -> statement + ";\n").collect(Collectors.joining()) + sql();
    }
}
