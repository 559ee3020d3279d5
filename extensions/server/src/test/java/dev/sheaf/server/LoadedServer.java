package dev.sheaf.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.management.UnixOperatingSystemMXBean;
import dev.sheaf.Database;
import dev.sheaf.Session;
import dev.sheaf.Sheaf;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.server.access.Clients;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Stream;

/** The load test's server, in a JVM of its own. It prints its addresses, and then its {@link Footprint} for each line of input. */
final class LoadedServer {
    private static final Logger GRPC_LOG = Logger.getLogger("io.grpc");

    private LoadedServer() {}

    /**
     * @param heap after a collection
     * @param budget without the caches
     * @param threads without those that a pool keeps idle for some seconds
     */
    record Footprint(long heap, long budget, long threads, long descriptors, long files) {
        static Footprint parse(String line) {
            long[] figures = Arrays.stream(line.split(" ", -1))
                    .mapToLong(Long::parseLong)
                    .toArray();
            return new Footprint(figures[0], figures[1], figures[2], figures[3], figures[4]);
        }
    }

    public static void main(String[] arguments) throws IOException {
        GRPC_LOG.setLevel(Level.SEVERE);
        Path folder = Path.of(arguments[0]);
        try (Database database = Sheaf.database();
                Session owner = database.connect();
                SheafServer server = SheafServer.on(database, ServerFixture.TOKEN)
                        .data(folder)
                        .flightPort(0)
                        .httpPort(0)
                        .start()) {
            database.set("temp_directory", folder.toString());
            System.out.println(server.flightUri());
            System.out.println(server.httpUri());
            var input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
            while (input.readLine() != null) {
                System.out.println(measure(Clients.contextOf(owner).budget(), folder));
            }
        }
    }

    private static String measure(MemoryBudget budget, Path folder) throws IOException {
        System.gc();
        long threads = Thread.getAllStackTraces().values().stream()
                .filter(stack -> Stream.of(stack)
                        .noneMatch(frame -> frame.getMethodName().equals("getTask")))
                .count();
        var system = (UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
        try (Stream<Path> files = Files.walk(folder)) {
            return "%d %d %d %d %d"
                    .formatted(
                            ManagementFactory.getMemoryMXBean()
                                    .getHeapMemoryUsage()
                                    .getUsed(),
                            budget.used(),
                            threads,
                            system.getOpenFileDescriptorCount(),
                            files.filter(Files::isRegularFile).count());
        }
    }
}
