package dev.sheaf.cli;

import static java.util.stream.Collectors.joining;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import java.util.Arrays;
import java.util.Locale;

/** What the shell understands besides SQL. */
enum DotCommand {
    HELP("", "Show this list"),
    TABLES("", "List the tables and views"),
    SCHEMA("[TABLE]", "Show the columns of one table, or of all"),
    FORMAT("fit|table|csv|spreadsheet|json", "Print what fits the terminal (the default), or every row in full"),
    READ("FILE", "Run the statements and commands in a file"),
    ONCE("FILE", "Write the rows of the next query to a file"),
    OUTPUT("[FILE]", "Write the rows of all queries to a file, or again to the screen"),
    TIMER("on|off", "Show the time that each entry takes"),
    QUIT("", "Leave, as Ctrl-D does");

    private final String parameter;
    private final String purpose;

    DotCommand(String parameter, String purpose) {
        this.parameter = parameter;
        this.purpose = purpose;
    }

    static DotCommand named(String word) {
        return Arrays.stream(values())
                .filter(command -> command.spelling().equalsIgnoreCase(word)
                        || (command == FORMAT && word.equalsIgnoreCase(".mode")))
                .findFirst()
                .orElseThrow(() ->
                        new SheafException(ErrorKind.NAME, "Unknown command " + word + ". See .help for the list"));
    }

    static String help() {
        return Arrays.stream(values())
                .map(command -> "%-40s%s\n".formatted(command.usage(), command.purpose))
                .collect(joining("", "", "End SQL with a semicolon. Tab completes, and Ctrl-C cancels a query.\n"));
    }

    String spelling() {
        return "." + name().toLowerCase(Locale.ROOT);
    }

    /** Throws unless {@code argument}, which is empty if there is none, is what the command's usage allows. */
    void check(String argument) {
        String allowed = parameter.startsWith("[") ? ".*" : parameter.replace("FILE", ".+");
        if (!argument.toLowerCase(Locale.ROOT).matches(allowed)) {
            throw new SheafException(ErrorKind.INVALID, "Usage: " + usage());
        }
    }

    private String usage() {
        return (spelling() + " " + parameter).strip();
    }
}
