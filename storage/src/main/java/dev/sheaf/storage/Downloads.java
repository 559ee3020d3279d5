package dev.sheaf.storage;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.SequencedMap;

/**
 * Whole objects in the temporary folder. The last few stay after their use, since a query opens a file many times.
 * Thread-safe.
 */
final class Downloads implements AutoCloseable {
    private static final String DIGEST = "SHA-256";
    private static final int MOST_KEPT = 64;
    private static final long MOST_KEPT_BYTES = 1L << 30;
    private static final int COPY_BYTES = 1 << 16;

    /** The least recently used first. */
    private final SequencedMap<RemoteObject, Download> kept = new LinkedHashMap<>();

    private volatile TempFolder folder = TempFolder.DEFAULT;
    private volatile long limit = Long.MAX_VALUE;
    private boolean isClosed;

    private static final class Download {
        final Path path;
        final long size;
        final String digest;
        int users;

        Download(Path path, long size, String digest) {
            this.path = path;
            this.size = size;
            this.digest = digest;
        }
    }

    void configure(TempFolder newFolder, long newLimit) {
        folder = newFolder;
        limit = newLimit;
    }

    /** The object as it is now, with the digest of its bytes for a version. */
    RemoteObject pin(RemoteObject object) throws IOException {
        Download download = fetch(object, "");
        ObjectStore.Entry found = object.entry();
        var pinned = new RemoteObject(
                object.store(),
                object.url(),
                new ObjectStore.Entry(found.key(), download.size, found.modified(), download.digest, false));
        keep(pinned, download).close();
        return pinned;
    }

    LocalCopy of(RemoteObject object) throws IOException {
        synchronized (this) {
            Download known = kept.get(object);
            if (known != null) {
                return keep(object, known);
            }
        }
        String version = object.entry().version();
        boolean isDigest = version.startsWith(DIGEST);
        Download download = fetch(object, isDigest ? "" : version);
        if (download.size != object.entry().size() || (isDigest && !download.digest.equals(version))) {
            TempFolder.removeIfPossible(download.path);
            throw Refusal.changed();
        }
        return keep(object, download);
    }

    private Download fetch(RemoteObject object, String version) throws IOException {
        ObjectStore.Entry found = object.entry();
        var whole = new ObjectStore.Entry(found.key(), found.size(), found.modified(), version, false);
        Path path = folder.newFile("sheaf-download-");
        try {
            return object.store().requests().call(progress -> {
                try (InputStream body = object.store().store().read(object.url(), whole, 0, found.size())) {
                    Download download = copy(body, path, progress);
                    if (!version.isEmpty() && download.size < found.size()) {
                        throw new IOException("the response ended " + (found.size() - download.size) + " bytes early");
                    }
                    return download;
                }
            });
        } catch (IOException | RuntimeException e) {
            TempFolder.removeIfPossible(path);
            throw e;
        }
    }

    private Download copy(InputStream body, Path path, Requests.Progress progress) throws IOException {
        MessageDigest digest = newDigest();
        long size = 0;
        try (OutputStream out = new DigestOutputStream(Files.newOutputStream(path), digest)) {
            byte[] buffer = new byte[COPY_BYTES];
            for (int count = body.read(buffer); count >= 0; count = body.read(buffer)) {
                size += count;
                if (size > limit) {
                    throw new Refusal("it must be downloaded whole, and is larger than max_temp_directory_size");
                }
                out.write(buffer, 0, count);
                progress.received();
            }
        }
        return new Download(path, size, DIGEST + HexFormat.of().formatHex(digest.digest()));
    }

    private static MessageDigest newDigest() {
        try {
            return MessageDigest.getInstance(DIGEST);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every JDK has " + DIGEST, e);
        }
    }

    private synchronized LocalCopy keep(RemoteObject object, Download fresh) {
        Download download = kept.getOrDefault(object, fresh);
        if (!download.path.equals(fresh.path)) {
            TempFolder.removeIfPossible(fresh.path);
        }
        download.users++;
        kept.putLast(object, download);
        return new LocalCopy(download.path, () -> release(download));
    }

    private synchronized void release(Download download) {
        download.users--;
        trim();
    }

    private void trim() {
        long bytes = kept.values().stream().mapToLong(download -> download.size).sum();
        for (var each = kept.values().iterator(); each.hasNext(); ) {
            Download download = each.next();
            boolean isTooMuch = kept.size() > MOST_KEPT || bytes > Math.min(limit, MOST_KEPT_BYTES);
            if (download.users == 0 && (isClosed || (isTooMuch && each.hasNext()))) {
                each.remove();
                bytes -= download.size;
                TempFolder.removeIfPossible(download.path);
            }
        }
    }

    @Override
    public synchronized void close() {
        isClosed = true;
        trim();
    }
}
