package dev.sheaf.storage;

import dev.sheaf.error.SheafException;
import dev.sheaf.exec.stop.Network;
import java.nio.ByteBuffer;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;

/** One range that {@link Fetches} requests before it is read. It can be dropped at any time, bytes and all. Thread-safe. */
final class Fetch {
    private final Fetches owner;
    private final ByteRange range;
    private final Thread thread;
    private final CountDownLatch over = new CountDownLatch(1);
    private volatile byte @Nullable [] bytes;
    private volatile @Nullable SheafException failure;
    private boolean isDropped;

    Fetch(Fetches owner, RemoteObject object, ByteRange range) {
        this.owner = owner;
        this.range = range;
        thread = Thread.ofVirtual().name("sheaf-fetch").unstarted(Network.carried(() -> run(object)));
    }

    ByteRange range() {
        return range;
    }

    void send() {
        thread.start();
    }

    private void run(RemoteObject object) {
        try (FileInput input = object.open(range.file())) {
            keep(input.read(range.start(), (int) range.length()));
        } catch (SheafException e) {
            failure = e;
        } catch (RuntimeException | OutOfMemoryError _) {
            // Its reader then reads for itself, and meets the fault if that lasts.
        } finally {
            over.countDown();
            owner.ended(this);
        }
    }

    private synchronized void keep(byte[] arrived) {
        bytes = isDropped ? null : arrived;
    }

    /** Waits for the bytes, and throws if the request failed. Returns null if they were dropped. */
    byte @Nullable [] await() {
        if (over.getCount() > 0) {
            owner.hurry(this);
            Waits.until(over::await);
        }
        SheafException cause = failure;
        synchronized (this) {
            if (cause != null && !isDropped) {
                throw cause;
            }
            return bytes;
        }
    }

    /** Copies all that it has of what {@code target} wants from {@code position} on. Returns false if it was dropped. */
    boolean copy(long position, ByteBuffer target) {
        byte[] source = await();
        if (source != null) {
            int offset = (int) (position - range.start());
            target.put(source, offset, Math.min(target.remaining(), source.length - offset));
        }
        return source != null;
    }

    synchronized boolean isDropped() {
        return isDropped;
    }

    /** Stops the request, and gives the memory back. */
    void drop() {
        synchronized (this) {
            isDropped = true;
            bytes = null;
        }
        owner.forget(this);
        over.countDown();
        thread.interrupt();
    }
}
