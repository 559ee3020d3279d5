package dev.sheaf.s3;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import java.util.regex.Pattern;

/** Stands on loopback before a server there. It counts requests and bytes, delays them, and spoils chosen ones. */
public final class FaultProxy implements AutoCloseable {
    public static final int ALWAYS = Integer.MAX_VALUE;

    private static final int BACKLOG = 1024;

    /** What happens to a request in place of a plain answer. */
    public interface Fault {
        void strike(Exchange exchange) throws IOException;
    }

    private record Rule(Pattern line, AtomicInteger left, Fault fault) {}

    private final int target;
    private final ServerSocket listener;
    private final Set<Socket> clients = ConcurrentHashMap.newKeySet();
    private final Queue<Rule> rules = new ConcurrentLinkedQueue<>();
    private final Queue<String> requests = new ConcurrentLinkedQueue<>();
    private final LongAdder bytes = new LongAdder();
    private final AtomicInteger stalled = new AtomicInteger();
    private volatile Duration delay = Duration.ZERO;

    public FaultProxy(int target) {
        this.target = target;
        try {
            listener = new ServerSocket(0, BACKLOG, InetAddress.getLoopbackAddress());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        Thread.ofPlatform().daemon().start(this::accept);
    }

    public int port() {
        return listener.getLocalPort();
    }

    /** Added to each request. */
    public void delay(Duration added) {
        delay = added;
    }

    /** For the next {@code times} requests in whose first line {@code regex} is found. */
    public void inject(String regex, int times, Fault fault) {
        rules.add(new Rule(Pattern.compile(regex), new AtomicInteger(times), fault));
    }

    /** Their first lines, such as {@code GET /lake/a.parquet HTTP/1.1}. */
    public List<String> requests() {
        return List.copyOf(requests);
    }

    /** Of the responses' bodies. */
    public long bytes() {
        return bytes.sum();
    }

    /** How many clients are waiting in a {@link Exchange#stall}. */
    public int stalled() {
        return stalled.get();
    }

    /** Forgets the counts and the faults. */
    public void clear() {
        rules.clear();
        requests.clear();
        bytes.reset();
    }

    static void sleep(Duration length) {
        try {
            Thread.sleep(length);
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    private void accept() {
        try {
            while (true) {
                Socket client = listener.accept();
                clients.add(client);
                // The client's virtual threads must not hold up its server.
                Thread.ofPlatform().daemon().start(() -> serve(client));
            }
        } catch (IOException _) {
            // The proxy was closed.
        }
    }

    private void serve(Socket client) {
        try (client;
                var server = new Socket(InetAddress.getLoopbackAddress(), target)) {
            var exchange = new Exchange(client, server);
            while (true) {
                exchange.next();
            }
        } catch (IOException _) {
            clients.remove(client);
        }
    }

    /** One connection, at its current request. */
    public final class Exchange {
        private final Socket client;
        private final Socket server;
        private final InputStream fromClient;
        private final InputStream fromServer;
        private HttpMessage request;

        private Exchange(Socket client, Socket server) throws IOException {
            this.client = client;
            this.server = server;
            client.setTcpNoDelay(true);
            server.setTcpNoDelay(true);
            fromClient = new BufferedInputStream(client.getInputStream());
            fromServer = new BufferedInputStream(server.getInputStream());
        }

        private void next() throws IOException {
            request = HttpMessage.readRequest(fromClient, client.getOutputStream());
            requests.add(request.line());
            sleep(delay);
            for (Rule rule : rules) {
                if (rule.line().matcher(request.line()).find() && rule.left().getAndDecrement() > 0) {
                    rule.fault().strike(this);
                    return;
                }
            }
            answer(ask(request));
        }

        public HttpMessage request() {
            return request;
        }

        /** The server's response. */
        public HttpMessage ask(HttpMessage question) throws IOException {
            question.write(server.getOutputStream(), question.body().length);
            return HttpMessage.read(fromServer, !question.line().startsWith("HEAD"));
        }

        public void answer(HttpMessage response) throws IOException {
            answer(response, request.line().startsWith("HEAD") ? 0 : response.body().length);
        }

        /** Sends only so much of the body. */
        public void answer(HttpMessage response, int bodyBytes) throws IOException {
            bytes.add(bodyBytes);
            response.write(client.getOutputStream(), bodyBytes);
        }

        public void hangUp() throws IOException {
            client.close();
        }

        public void reset() throws IOException {
            client.setSoLinger(true, 0);
            client.close();
        }

        /** Says nothing until the client leaves. */
        public void stall() throws IOException {
            stalled.incrementAndGet();
            try (client) {
                fromClient.readAllBytes();
            } finally {
                stalled.decrementAndGet();
            }
        }
    }

    @Override
    public void close() throws IOException {
        listener.close();
        for (Socket client : clients) {
            client.close();
        }
    }
}
