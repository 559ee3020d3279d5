package dev.sheaf.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Follows the links of the README and {@code docs}, and runs their Java examples and their commands. */
class DocumentationTest {
    private static final Path README = Path.of("../README.md").toAbsolutePath();
    private static final String CLASS_PATH = System.getProperty("java.class.path");

    @TempDir
    Path folder;

    @Test
    void everyRelativeLinkResolves() throws IOException {
        var broken = new ArrayList<String>();
        for (ExamplePage page : ExamplePage.all(README)) {
            PageLinks.broken(page.file()).forEach(target -> broken.add(page.file() + ": " + target));
        }
        assertThat(broken).isEmpty();
    }

    @Test
    void aMissingFileOrHeadingIsABrokenLink() throws IOException {
        Path page = Files.writeString(
                folder.resolve("a.md"), "## Up, and `down`\n[1](#up-and-down) [2](a.md) [3](a.md#up) [4](b.md)");
        assertThat(PageLinks.broken(page)).containsExactly("a.md#up", "b.md");
    }

    @Test
    void examplesCompileAndRun() throws IOException, InterruptedException {
        var examples = new ArrayList<ExamplePage.Block>();
        for (ExamplePage page : ExamplePage.all(README)) {
            examples.addAll(page.classes());
        }
        assertThat(examples).anyMatch(example -> example.name().startsWith("tutorial"));
        assertThat(new ExamplePage(README).commands()).isNotEmpty();
        compile(examples);
        run(examples);
    }

    private void compile(List<ExamplePage.Block> examples) throws IOException {
        var arguments = new ArrayList<>(List.of("-proc:none", "-encoding", "UTF-8", "-cp", CLASS_PATH));
        for (ExamplePage.Block example : examples) {
            arguments.add(Files.writeString(folder.resolve(example.name() + ".java"), example.code())
                    .toString());
        }
        var errors = new ByteArrayOutputStream();
        int status = ToolProvider.getSystemJavaCompiler().run(null, null, errors, arguments.toArray(String[]::new));
        assertThat(status).as(() -> errors.toString(UTF_8)).isZero();
    }

    private void run(List<ExamplePage.Block> examples) throws IOException, InterruptedException {
        var command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "--add-opens=java.base/java.nio=ALL-UNNAMED",
                "-cp",
                folder + File.pathSeparator + CLASS_PATH,
                ExampleRunner.class.getName(),
                README.toString()));
        examples.forEach(example -> command.add(example.name()));
        Path log = folder.resolve("errors.log");
        Process runner = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectError(log.toFile())
                .start();
        try {
            assertThat(runner.waitFor(5, TimeUnit.MINUTES)).isTrue();
            assertThat(Files.readString(log)).doesNotContain("FAILED");
            assertThat(runner.exitValue()).as(Files.readString(log)).isZero();
        } finally {
            runner.destroyForcibly();
        }
    }
}
