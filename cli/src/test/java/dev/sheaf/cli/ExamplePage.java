package dev.sheaf.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The fenced blocks of code in one Markdown file. */
record ExamplePage(Path file) {
    /** @param name says where it stands, and is a Java identifier: {@code api_md_38} */
    record Block(String name, String code) {}

    /** The README, and then the pages at any depth of the {@code docs} beside it. */
    static List<ExamplePage> all(Path readme) throws IOException {
        try (Stream<Path> files = Files.walk(readme.resolveSibling("docs"))) {
            return Stream.concat(
                            Stream.of(readme),
                            files.filter(file -> file.toString().endsWith(".md"))
                                    .sorted())
                    .map(ExamplePage::new)
                    .toList();
        }
    }

    /** @param code statements, or the methods of a compact source file */
    private static String asClass(String name, CharSequence imports, String code) {
        String methods = code.contains("void main()") ? code : "void main() throws Exception {\n" + code + "}";
        return """
            import dev.sheaf.*; import dev.sheaf.error.*; import java.math.*; import java.nio.file.*; import java.sql.*;
            import java.time.*; import java.util.*; import org.apache.arrow.memory.*; import org.apache.arrow.vector.*;
            import org.apache.arrow.vector.ipc.*; import org.apache.arrow.vector.types.*;
            import org.apache.arrow.vector.types.pojo.*; import java.util.concurrent.*;
            %s
            public record %s(Session session) implements Callable<Void> {
                public Void call() throws Exception {
                    main();
                    return null;
                }
            %s
            }""".formatted(imports, name, methods);
    }

    List<Block> blocks(String language) throws IOException {
        String text = Files.readString(file);
        Matcher fence =
                Pattern.compile("(?ms)^ *```" + language + "\\n(.*?)^ *```").matcher(text);
        String page = file.getFileName().toString().replaceAll("\\W", "_");
        return fence.results()
                .map(found -> new Block(
                        page + "_" + text.substring(0, found.start(1)).lines().count(), found.group(1)))
                .toList();
    }

    /** Each Java block as a class. It may use {@code session}, the common packages, and the page's imports so far. */
    List<Block> classes() throws IOException {
        var classes = new ArrayList<Block>();
        var imports = new StringBuilder();
        for (Block block : blocks("java")) {
            var statements = new StringBuilder();
            block.code()
                    .lines()
                    .forEach(line -> (line.startsWith("import ") ? imports : statements)
                            .append(line)
                            .append('\n'));
            classes.add(new Block(block.name(), asClass(block.name(), imports, statements.toString())));
        }
        return classes;
    }

    /** The arguments of each {@code ./sheaf} line that has a {@code -c}. */
    List<List<String>> commands() throws IOException {
        Pattern word = Pattern.compile("\"[^\"]*\"|'[^']*'|\\S+");
        return blocks("sh").stream()
                .flatMap(block -> block.code().lines())
                .filter(line -> line.startsWith("./sheaf ") && line.contains(" -c "))
                .map(line -> word.matcher(line)
                        .results()
                        .skip(1)
                        .takeWhile(found -> !found.group().startsWith("#"))
                        .map(found -> found.group().replaceFirst("^([\"'])(.*)\\1$", "$2"))
                        .toList())
                .toList();
    }
}
