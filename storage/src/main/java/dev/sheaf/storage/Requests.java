package dev.sheaf.storage;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.MemorySegment;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.nio.file.FileSystemException;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import javax.net.ssl.SSLHandshakeException;

/**
 * Sends requests until one succeeds, with pauses that double and are jittered, as S3 asks of throttled clients. One
 * that stays silent for {@code timeout} is given up like one that failed.
 */
public record Requests(Duration timeout, int retries) {
    public static final Requests DEFAULT = new Requests(Duration.ofSeconds(30), 6);

    private static final long FIRST_PAUSE_MILLIS = 100;
    private static final long LONGEST_PAUSE_MILLIS = 20_000;
    private static final int COPY_BYTES = 1 << 16;

    /** A body that is sent shows no progress, so it gets a further timeout for each so many bytes. */
    private static final int BYTES_SENT_PER_TIMEOUT = 2 << 20;

    interface Request<T> {
        T send(Progress progress) throws IOException;
    }

    /** How a request shows that it is alive. */
    static final class Progress {
        private volatile long lastSign = System.nanoTime();
        private volatile boolean isKept;

        void received() {
            lastSign = System.nanoTime();
        }

        /** The next attempt will go on from here, so this one does not count as a failure. */
        void keep() {
            received();
            isKept = true;
        }
    }

    <T> T call(Request<T> request) throws IOException {
        return call(0, request);
    }

    <T> T call(int bytesSent, Request<T> request) throws IOException {
        Duration patience = timeout.multipliedBy(1L + bytesSent / BYTES_SENT_PER_TIMEOUT);
        for (int failures = 0; ; failures++) {
            var progress = new Progress();
            try {
                return attempt(request, progress, patience);
            } catch (IOException e) {
                if (!mayPass(e) || Thread.currentThread().isInterrupted()) {
                    throw e;
                }
                failures = progress.isKept ? 0 : failures;
                if (failures >= retries) {
                    throw new IOException(
                            FileErrors.reason(e) + (failures == 0 ? "" : " (tried " + (failures + 1) + " times)"), e);
                }
                long longest = Math.min(LONGEST_PAUSE_MILLIS, FIRST_PAUSE_MILLIS << Math.min(failures, Byte.SIZE));
                Background.pause(Duration.ofMillis(ThreadLocalRandom.current().nextLong(longest / 2, longest)));
            }
        }
    }

    private static boolean mayPass(IOException failure) {
        return !(failure instanceof Refusal
                || failure instanceof FileSystemException
                || failure instanceof UnknownHostException
                || failure instanceof SSLHandshakeException);
    }

    private <T> T attempt(Request<T> request, Progress progress, Duration patience) throws IOException {
        try (var running = new Background<>(() -> request.send(progress))) {
            while (!running.endsSoon()) {
                if (System.nanoTime() - progress.lastSign > patience.toNanos()) {
                    throw new IOException("the server sent nothing within http_timeout");
                }
            }
            return running.result();
        }
    }

    /** Fills {@code target}. After a body that broke off, it asks only for the rest. */
    void read(ObjectStore store, Url url, ObjectStore.Entry version, long position, ByteBuffer target)
            throws IOException {
        long end = position + target.remaining();
        // The request has a thread of its own, which cannot write to memory that is confined to the caller.
        ByteBuffer sink = target.hasArray() || isShared(target) ? target : ByteBuffer.allocate(target.remaining());
        call(progress -> {
            if (sink.hasRemaining()) {
                try (InputStream body = store.read(url, version, end - sink.remaining(), end)) {
                    copy(body, sink, progress);
                }
            }
            return sink;
        });
        if (target.hasRemaining()) {
            target.put(sink.flip());
        }
    }

    private static boolean isShared(ByteBuffer buffer) {
        return MemorySegment.ofBuffer(buffer).isAccessibleBy(Thread.ofVirtual().unstarted(() -> {}));
    }

    private static void copy(InputStream body, ByteBuffer target, Progress progress) throws IOException {
        byte[] buffer = target.hasArray() ? target.array() : new byte[Math.min(COPY_BYTES, target.remaining())];
        while (target.hasRemaining()) {
            int offset = target.hasArray() ? target.arrayOffset() + target.position() : 0;
            int count = body.read(buffer, offset, Math.min(buffer.length, target.remaining()));
            if (count < 0) {
                throw new EOFException("the response ended " + target.remaining() + " bytes early");
            }
            if (target.hasArray()) {
                target.position(target.position() + count);
            } else {
                target.put(buffer, 0, count);
            }
            progress.keep();
        }
    }
}
