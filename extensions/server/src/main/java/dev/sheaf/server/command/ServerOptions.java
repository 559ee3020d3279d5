package dev.sheaf.server.command;

import dev.sheaf.Database;
import dev.sheaf.database.ServerLauncher;
import dev.sheaf.server.SheafServer;
import dev.sheaf.server.access.Clients;
import dev.sheaf.server.access.TokenFile;
import java.io.PrintWriter;
import java.net.InetAddress;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Option;

/** The server's options on the command line. Other subcommands load this class too, but none of gRPC's or Netty's. */
public final class ServerOptions implements ServerLauncher<Database> {
    private static final String TOKEN = "SHEAF_TOKEN";
    private static final String READ_TOKEN = "SHEAF_READ_TOKEN";

    /** A logger forgets its level unless something holds it. */
    private @Nullable Logger grpcLog;

    @Option(
            names = "--flight-port",
            paramLabel = "PORT",
            description = "Default: ${DEFAULT-VALUE}. 0 takes a free one.")
    int flightPort = SheafServer.DEFAULT_FLIGHT_PORT;

    @Option(names = "--http-port", paramLabel = "PORT", description = "Default: ${DEFAULT-VALUE}. 0 takes a free one.")
    int httpPort = SheafServer.DEFAULT_HTTP_PORT;

    @Option(
            names = "--host",
            paramLabel = "ADDRESS",
            description = "Listen here instead of on 127.0.0.1. It needs TLS, or --allow-plaintext.")
    @Nullable
    InetAddress host;

    @ArgGroup(exclusive = false)
    @Nullable
    TlsOptions tls;

    @Option(names = "--allow-plaintext", description = "Let tokens and data cross the network unencrypted.")
    boolean allowsPlaintext;

    @Option(
            names = "--token-folder",
            paramLabel = "DIR",
            description = "Keep generated tokens here. Default: ~/.sheaf.")
    Path tokenFolder = Path.of(System.getProperty("user.home"), ".sheaf");

    @Option(names = "--max-request-bytes", paramLabel = "N", description = "Of an HTTP body or a Flight message.")
    @Nullable
    Integer maxRequestBytes;

    @Option(names = "--max-sessions", paramLabel = "N", description = "Of connections and running HTTP requests.")
    @Nullable
    Integer maxSessions;

    @Option(names = "--max-open-results", paramLabel = "N", description = "Of one session.")
    @Nullable
    Integer maxOpenResults;

    @Option(names = "--idle-seconds", paramLabel = "N", description = "Close an unused session or result after this.")
    @Nullable
    Integer idleSeconds;

    static final class TlsOptions {
        @Option(names = "--tls-certificate", required = true, paramLabel = "FILE", description = "The chain, as PEM.")
        Path certificate = Path.of("");

        @Option(names = "--tls-key", required = true, paramLabel = "FILE", description = "Its PKCS #8 key, as PEM.")
        Path key = Path.of("");
    }

    /** {@code source} is what a shell replaces with the value, which is itself never printed. */
    private record Token(String value, String source) {}

    @Override
    public void serve(Database database, List<String> folders, PrintWriter out, Runnable waitForEnd) {
        List<Path> data = folders.stream().map(Path::of).toList();
        Optional<Token> given = fromEnvironment(TOKEN);
        Token token = given.orElseGet(() -> fromFile("token", data));
        // Whoever supplies the token must not find that a file from an earlier run still lets readers in.
        Optional<Token> readToken = fromEnvironment(READ_TOKEN)
                .or(() -> given.isPresent() ? Optional.empty() : Optional.of(fromFile("read-token", data)));
        // Otherwise a response's body waits until the client has acknowledged its head.
        System.setProperty("sun.net.httpserver.nodelay", "true");
        // gRPC prints a stack trace for each client that cancels or vanishes in the middle of a result.
        grpcLog = Logger.getLogger("io.grpc");
        grpcLog.setLevel(Level.SEVERE);

        SheafServer.Builder options = configure(SheafServer.on(database, token.value));
        data.forEach(options::data);
        readToken.ifPresent(reader -> options.readToken(reader.value));
        try (SheafServer server = options.start()) {
            announce(server, token, readToken, out);
            waitForEnd.run();
        }
    }

    private static Optional<Token> fromEnvironment(String variable) {
        return Optional.ofNullable(System.getenv(variable)).map(value -> new Token(value, "$" + variable));
    }

    private Token fromFile(String name, List<Path> data) {
        String value = TokenFile.read(tokenFolder, name);
        Path file = tokenFolder.resolve(name).toAbsolutePath();
        Clients.requireOutOfReach(file, data);
        return new Token(value, "$(cat '" + file + "')");
    }

    private SheafServer.Builder configure(SheafServer.Builder server) {
        server.flightPort(flightPort).httpPort(httpPort);
        Optional.ofNullable(host).ifPresent(server::address);
        Optional.ofNullable(tls).ifPresent(files -> server.tls(files.certificate, files.key));
        Optional.ofNullable(maxRequestBytes).ifPresent(server::maxRequestBytes);
        Optional.ofNullable(maxSessions).ifPresent(server::maxSessions);
        Optional.ofNullable(maxOpenResults).ifPresent(server::maxOpenResults);
        Optional.ofNullable(idleSeconds).map(Duration::ofSeconds).ifPresent(server::idleTime);
        return allowsPlaintext ? server.allowPlaintext() : server;
    }

    private void announce(SheafServer server, Token token, Optional<Token> readToken, PrintWriter out) {
        URI flight = server.flightUri();
        out.println("Sheaf is ready. Ctrl-C stops it.");
        out.println("  Flight SQL  " + flight);
        out.println("  JDBC        jdbc:arrow-flight-sql://" + flight.getAuthority() + "?useEncryption=" + (tls != null)
                + "&token=" + token.source);
        out.println("  HTTP        " + server.httpUri());
        out.println("  Token       " + token.source + ", as a bearer token or as the password of any user");
        out.println("  Read token  " + readToken.map(Token::source).orElse("none, until " + READ_TOKEN + " is set"));
        out.flush();
    }
}
