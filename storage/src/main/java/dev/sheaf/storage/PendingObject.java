package dev.sheaf.storage;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.stop.Checkpoint;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * An object that is uploaded in parts, each while the next is being filled.
 *
 * <p>Even a small one is: nobody can tell whether a plain PUT that was cancelled will yet arrive, but the store itself
 * decides between completing an upload and aborting it.
 */
final class PendingObject implements FileOutput {
    private static final int MIN_PART_BYTES = 5 << 20;
    private static final int FIRST_BUFFER_BYTES = 1 << 13;

    /** Parts grow, so that S3's 10,000 of them hold about 1 TiB. */
    private static final int PARTS_PER_DOUBLING = 1300;

    private static final int MAX_PARTS = 10_000;

    /** The part that is filled, the one that is sent, and the client's copy of that. */
    private static final int BUFFERS = 3;

    private static final int START_GRACE_SECONDS = 2;

    private final CompletableFuture<Boolean> startEnded = new CompletableFuture<>();
    private final RemoteStore store;
    private final Url url;
    private final ObjectStore.Upload upload;
    private final MemoryReservation owner;
    private @Nullable MemoryReservation memory;
    private @Nullable Background<?> sending;
    private byte[] buffer = new byte[0];
    private int filled;
    private int parts;
    private boolean isClosed;
    private boolean isSettled;
    private boolean isPublished;

    PendingObject(RemoteStore store, Url url, MemoryReservation owner) throws IOException {
        if (url.key().isEmpty() || url.key().endsWith("/")) {
            throw new Refusal("it is a folder");
        }
        this.store = store;
        this.url = url;
        this.upload = store.store().upload(url);
        this.owner = owner;
    }

    @Override
    public String location() {
        return url.toString();
    }

    Url url() {
        return url;
    }

    boolean isPublished() {
        return isPublished;
    }

    long heldBytes() {
        return memory == null ? 0 : memory.held();
    }

    @Override
    public OutputStream create() {
        return new OutputStream() {
            @Override
            public void write(int value) throws IOException {
                write(new byte[] {(byte) value}, 0, 1);
            }

            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                // A writer that has failed still flushes as it closes.
                for (int done = 0; done < length && !isClosed; ) {
                    makeRoom();
                    int count = Math.min(length - done, buffer.length - filled);
                    System.arraycopy(bytes, offset + done, buffer, filled, count);
                    filled += count;
                    done += count;
                }
            }
        };
    }

    private void makeRoom() throws IOException {
        if (filled < buffer.length) {
            return;
        }
        int partBytes = MIN_PART_BYTES << (parts / PARTS_PER_DOUBLING);
        int size = parts > 0 ? partBytes : Math.clamp(2L * filled, FIRST_BUFFER_BYTES, partBytes);
        if (memory == null) {
            memory = owner.sibling();
        }
        memory.reserve(Math.max(0, (long) BUFFERS * size - memory.held()));
        if (filled >= MIN_PART_BYTES) {
            send();
        }
        buffer = Arrays.copyOf(buffer, size);
    }

    private void send() throws IOException {
        awaitPart();
        if (parts == MAX_PARTS) {
            throw new Refusal("it is too large for one object. Write several, with PARTITION_BY");
        }
        int part = ++parts;
        byte[] bytes = buffer;
        int length = filled;
        buffer = new byte[0];
        filled = 0;
        sending = new Background<>(() -> {
            if (part == 1) {
                start();
            }
            return store.requests().call(length, _ -> {
                upload.send(part, bytes, length);
                return part;
            });
        });
    }

    private void start() throws IOException {
        try {
            store.requests().call(_ -> {
                upload.start();
                return true;
            });
        } finally {
            startEnded.complete(true);
        }
    }

    private void awaitPart() throws IOException {
        if (sending != null) {
            sending.await();
            sending = null;
        }
    }

    /** Starts to send the last part. */
    void endWriting() throws IOException {
        if (!isClosed && (filled > 0 || parts == 0)) {
            send();
        }
        isClosed = true;
    }

    /** Waits until the store has all the bytes. */
    void stage() throws IOException {
        endWriting();
        awaitPart();
        releaseMemory();
    }

    @Override
    public void publish() throws IOException {
        stage();
        Checkpoint.pass();
        try {
            store.requests().call(_ -> {
                upload.complete();
                return true;
            });
            isSettled = true;
            isPublished = true;
        } catch (IOException | RuntimeException e) {
            try {
                discard();
            } catch (IOException unknown) {
                throw new IOException(
                        "the store has not said whether it took the file: " + FileErrors.reason(unknown), e);
            }
            if (!isPublished) {
                throw e;
            }
        }
    }

    @Override
    public void discard() throws IOException {
        isClosed = true;
        if (sending != null) {
            // A start that is cut off could reach the store after the abort, and stay open.
            startEnded
                    .completeOnTimeout(false, START_GRACE_SECONDS, TimeUnit.SECONDS)
                    .join();
            sending.close();
        }
        releaseMemory();
        if (!isSettled && parts > 0) {
            isSettled = true;
            isPublished = !Background.cleaning(() -> store.requests().call(_ -> upload.abort()));
        }
    }

    private void releaseMemory() {
        buffer = new byte[0];
        if (memory != null) {
            memory.close();
            memory = null;
        }
    }
}
