package dev.sheaf.server.access;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import io.grpc.netty.GrpcSslContexts;
import io.netty.handler.ssl.JdkSslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProvider;
import java.nio.file.Path;
import javax.net.ssl.SSLException;

/** The certificate chain and the private key of both listeners, in PEM files. */
public record Tls(Path certificate, Path key) {
    /** Netty's context, which holds the JDK's. */
    public JdkSslContext load() {
        try {
            SslContextBuilder builder = SslContextBuilder.forServer(certificate.toFile(), key.toFile());
            return (JdkSslContext)
                    GrpcSslContexts.configure(builder, SslProvider.JDK).build();
        } catch (SSLException | IllegalArgumentException e) {
            throw new SheafException(
                    ErrorKind.FILE,
                    "TLS needs a certificate chain and an unencrypted PKCS #8 key, both as PEM. " + e.getMessage(),
                    e);
        }
    }
}
