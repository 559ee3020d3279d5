package dev.sheaf.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.sheaf.exec.memory.MemoryBudget;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.List;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HttpsTest {
    private static final String PASSWORD = "only-for-tests";

    private final SSLSocketFactory usual = HttpsURLConnection.getDefaultSSLSocketFactory();

    @TempDir
    Path folder;

    private SSLContext selfSigned() throws Exception {
        Path file = folder.resolve("keys.p12");
        var command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString(), "-keystore", file.toString()));
        command.addAll(List.of(
                ("-genkeypair -keyalg EC -dname CN=test -ext SAN=ip:127.0.0.1 -storepass " + PASSWORD).split(" ")));
        assertThat(new ProcessBuilder(command).start().waitFor()).isZero();
        KeyStore keys = KeyStore.getInstance(file.toFile(), PASSWORD.toCharArray());
        KeyManagerFactory own = KeyManagerFactory.getInstance("PKIX");
        own.init(keys, PASSWORD.toCharArray());
        TrustManagerFactory trusted = TrustManagerFactory.getInstance("PKIX");
        trusted.init(keys);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(own.getKeyManagers(), trusted.getTrustManagers(), null);
        return context;
    }

    @Test
    void aServerNeedsATrustedCertificateAndCannotRedirectToPlainHttp() throws Exception {
        SSLContext context = selfSigned();
        HttpsServer server = HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        String host = "127.0.0.1:" + server.getAddress().getPort();
        server.setHttpsConfigurator(new HttpsConfigurator(context));
        server.createContext("/a.csv", exchange -> {
            try (exchange) {
                exchange.sendResponseHeaders(200, 0);
                exchange.getResponseBody().write("n\n1\n".getBytes(UTF_8));
            }
        });
        server.createContext("/plain.csv", exchange -> {
            try (exchange) {
                exchange.getResponseHeaders().add("Location", "http://" + host + "/a.csv");
                exchange.sendResponseHeaders(302, -1);
            }
        });
        server.start();
        try (var stores = new Stores(new MemoryBudget(1 << 30))) {
            var storage = new RoutingStorage(stores, stores.rights(() -> AllowedPaths.ANYWHERE, () -> Secrets.NONE));
            assertThatThrownBy(() -> storage.list("https://" + host + "/a.csv"))
                    .hasMessageContainingAll(host, "certifica")
                    .hasMessageNotContaining("tried");

            HttpsURLConnection.setDefaultSSLSocketFactory(context.getSocketFactory());
            try (FileInput input = storage.open(storage.require("https://" + host + "/a.csv"))) {
                assertThat(input.read(2, 2)).asString(UTF_8).isEqualTo("1\n");
            }
            assertThatThrownBy(() -> storage.list("https://" + host + "/plain.csv"))
                    .hasMessageContaining("redirected from https to http");
        } finally {
            HttpsURLConnection.setDefaultSSLSocketFactory(usual);
            server.stop(0);
        }
    }
}
