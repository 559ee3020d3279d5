package dev.sheaf.s3;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.MultipartUpload;
import software.amazon.awssdk.services.s3.model.S3Object;

/** An S3 server on loopback. Anyone may read the bucket {@link #PUBLIC}, so it is a web server too. */
public final class SeaweedFs implements AutoCloseable {
    public static final String BUCKET = "lake";
    public static final String PUBLIC = "public";
    public static final String KEY_ID = "test-owner";
    public static final String SECRET = "owner-passphrase";

    /** Valid, but not for {@link #BUCKET}. */
    public static final String GUEST_KEY_ID = "test-guest";

    public static final String GUEST_SECRET = "guest-passphrase";

    private static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final List<String> PORTS = List.of(
            "s3.port",
            "s3.port.grpc",
            "master.port",
            "master.port.grpc",
            "volume.port",
            "volume.port.grpc",
            "filer.port",
            "filer.port.grpc");
    private static final String IDENTITIES = """
            {"identities": [
              {"name": "owner", "credentials": [{"accessKey": "%s", "secretKey": "%s"}],
               "actions": ["Admin", "Read", "Write", "List"]},
              {"name": "guest", "credentials": [{"accessKey": "%s", "secretKey": "%s"}], "actions": ["Read:public"]},
              {"name": "anonymous", "actions": ["Read:public"]}]}
            """.formatted(KEY_ID, SECRET, GUEST_KEY_ID, GUEST_SECRET);

    private final Path folder;
    private final Process process;
    private final int port;
    private final S3Client client;

    public SeaweedFs(Path weed) throws IOException {
        folder = Files.createTempDirectory("sheaf-seaweed");
        var command = new ArrayList<>(List.of(
                weed.toString(),
                "server",
                "-dir=" + folder,
                "-ip=127.0.0.1",
                "-ip.bind=127.0.0.1",
                "-master.telemetry=false",
                "-master.volumeSizeLimitMB=64",
                "-volume.max=32",
                "-volume.preStopSeconds=0",
                "-filer.localSocket=" + folder.resolve("filer.sock"),
                "-s3",
                "-s3.port.iceberg=0",
                "-s3.localSocket=" + folder.resolve("s3.sock"),
                "-s3.config=" + Files.writeString(folder.resolve("s3.json"), IDENTITIES)));
        var sockets = new ArrayList<ServerSocket>();
        for (String name : PORTS) {
            sockets.add(new ServerSocket(0, 1, InetAddress.getLoopbackAddress()));
            command.add("-" + name + "=" + sockets.getLast().getLocalPort());
        }
        port = sockets.getFirst().getLocalPort();
        for (ServerSocket socket : sockets) {
            socket.close();
        }
        client = S3Clients.create(new S3Options(Map.of(
                "key_id", KEY_ID, "secret", SECRET, "endpoint", "http://127.0.0.1:" + port, "url_style", "path")));
        process = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("log").toFile())
                .start();
        awaitBuckets();
    }

    private void awaitBuckets() throws IOException {
        Instant end = Instant.now().plus(PATIENCE);
        for (var missing = new ArrayList<>(List.of(BUCKET, PUBLIC)); !missing.isEmpty(); ) {
            try {
                client.createBucket(create -> create.bucket(missing.getLast()));
                missing.removeLast();
            } catch (SdkException e) {
                if (!process.isAlive() || Instant.now().isAfter(end)) {
                    String log = Files.readString(folder.resolve("log"));
                    close();
                    throw new IOException("SeaweedFS did not start:\n" + log, e);
                }
                FaultProxy.sleep(Duration.ofMillis(100));
            }
        }
    }

    public int port() {
        return port;
    }

    /** The options of CREATE SECRET for the owner, by way of {@code port}. DuckDB takes the same. */
    public static String secret(int port) {
        return "(TYPE s3, KEY_ID '%s', SECRET '%s', ENDPOINT '127.0.0.1:%d', REGION 'us-east-1', URL_STYLE 'path', USE_SSL false)"
                .formatted(KEY_ID, SECRET, port);
    }

    public void put(String bucket, String key, byte[] bytes) {
        client.putObject(put -> put.bucket(bucket).key(key), RequestBody.fromBytes(bytes));
    }

    /** Copies all below {@code source} to keys that start with {@code prefix}. */
    public void putAll(String bucket, String prefix, Path source) throws IOException {
        try (Stream<Path> files = Files.walk(source)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                put(bucket, prefix + source.relativize(file), Files.readAllBytes(file));
            }
        }
    }

    public List<String> keys(String prefix) {
        return client.listObjectsV2Paginator(list -> list.bucket(BUCKET).prefix(prefix)).contents().stream()
                .map(S3Object::key)
                .filter(key -> !key.endsWith("/"))
                .map(key -> key.substring(prefix.length()))
                .toList();
    }

    public List<String> openUploads(String prefix) {
        return client.listMultipartUploads(list -> list.bucket(BUCKET).prefix(prefix)).uploads().stream()
                .map(MultipartUpload::key)
                .toList();
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
