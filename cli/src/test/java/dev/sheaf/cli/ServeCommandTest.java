package dev.sheaf.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.Database;
import dev.sheaf.Sheaf;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.flight.FlightClient;
import org.apache.arrow.flight.Location;
import org.apache.arrow.flight.auth2.BearerCredentialWriter;
import org.apache.arrow.flight.grpc.CredentialCallOption;
import org.apache.arrow.flight.sql.FlightSqlClient;
import org.apache.arrow.memory.RootAllocator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class ServeCommandTest {
    @TempDir
    Path folder;

    private Process start(String jvmOption, String... arguments) throws IOException {
        var command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                jvmOption,
                "-XX:TieredStopAtLevel=1",
                "-Duser.home=" + folder,
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName()));
        command.addAll(List.of(arguments));
        var process = new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true);
        process.environment().keySet().removeAll(List.of("SHEAF_TOKEN", "SHEAF_READ_TOKEN"));
        return process.start();
    }

    @Test
    void servesAFolderAndKeepsWhatItAcknowledgedWhenTerminated() throws Exception {
        Files.writeString(Files.createDirectory(folder.resolve("data")).resolve("sales.csv"), "n\n1\n2\n");
        Process server = start(
                "--add-opens=java.base/java.nio=ALL-UNNAMED",
                "serve",
                "shop",
                "--data",
                "data",
                "--flight-port",
                "0",
                "--http-port",
                "0");
        try {
            List<String> printed = server.inputReader(UTF_8)
                    .lines()
                    .takeWhile(line -> !line.contains("Read token"))
                    .toList();
            String token = Files.readString(folder.resolve(".sheaf/token")).strip();
            assertThat(String.join("\n", printed))
                    .contains("jdbc:arrow-flight-sql://127.0.0.1:", "http://127.0.0.1:")
                    .doesNotContain(token);
            String address = printed.stream()
                    .filter(line -> line.contains("Flight SQL"))
                    .findFirst()
                    .orElseThrow();
            var bearer = new CredentialCallOption(new BearerCredentialWriter(token));
            try (var allocator = new RootAllocator();
                    var client = new FlightSqlClient(
                            FlightClient.builder(allocator, new Location(address.substring(address.indexOf("grpc"))))
                                    .build())) {
                assertThat(client.executeUpdate("CREATE TABLE kept AS FROM sales", bearer))
                        .isEqualTo(2);
                client.executeUpdate("CREATE OR REPLACE VIEW sales AS SELECT 3 AS n; BEGIN; DELETE FROM kept", bearer);
                server.toHandle().destroy();
                server.waitFor();
            }
            assertThat(server.inputReader(UTF_8).lines()).noneMatch(line -> line.contains("Exception"));
        } finally {
            server.destroyForcibly();
        }
        try (Database database = Sheaf.database(folder.resolve("shop"))) {
            assertThat(database.connect()
                            .sql("FROM kept UNION ALL FROM sales")
                            .execute()
                            .toList())
                    .hasSize(3);
        }
    }

    @Test
    void refusesToServeItsOwnToken() throws Exception {
        Process server = start("-Xshare:auto", "serve", "--data", ".", "--flight-port", "0", "--http-port", "0");
        try {
            assertThat(server.inputReader(UTF_8).readLine()).contains("every client could read");
            assertThat(server.waitFor()).isOne();
        } finally {
            server.destroyForcibly();
        }
    }

    @Test
    void otherCommandsLoadNoNetworkLibrary() throws Exception {
        Process command = start("-verbose:class", "--help");
        assertThat(command.inputReader(UTF_8).lines().toList())
                .anyMatch(line -> line.contains("ServeCommand"))
                .noneMatch(line -> line.contains(" io.grpc.") || line.contains(" io.netty."));
        assertThat(command.waitFor()).isZero();
    }
}
