package dev.sheaf.server.http;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Notices that a client has closed its connection while it waits for a response. The JDK's server tells of that only
 * when a write fails, and nothing can be written before the status is known. So this looks in Linux's table of TCP
 * sockets, and on other systems does nothing. Thread-safe.
 *
 * <p>It must never give up a client that is there. Connections are told apart by port alone, which can only hide a departure.
 */
final class Departures {
    private static final List<Path> TABLES = List.of(Path.of("/proc/net/tcp"), Path.of("/proc/net/tcp6"));

    /** In hexadecimal: the local address and port, the remote ones, and a state of established or listening. */
    private static final Pattern OPEN_SOCKET = Pattern.compile(": \\w+:(\\w{4}) \\w+:(\\w{4}) (?:01|0A) ");

    private static final int REMOTE_PORT_OF_LISTENER = 0;
    private static final long SWEEP_MILLIS = 300;

    /** The table is not read in one piece, so a row can be missed while others come and go. */
    private static final int MISSES_TO_GIVE_UP = 3;

    private final int localPort;
    private final Set<Watch> watches = ConcurrentHashMap.newKeySet();

    final class Watch implements AutoCloseable {
        private final int remotePort;
        private final Runnable onDeparture;
        private boolean isNew = true;
        private int misses;

        private Watch(int remotePort, Runnable onDeparture) {
            this.remotePort = remotePort;
            this.onDeparture = onDeparture;
        }

        @Override
        public void close() {
            watches.remove(this);
        }
    }

    Departures(int localPort, ScheduledExecutorService timer) {
        this.localPort = localPort;
        var _ = timer.scheduleWithFixedDelay(this::sweep, SWEEP_MILLIS, SWEEP_MILLIS, TimeUnit.MILLISECONDS);
    }

    /** {@code onDeparture} runs on the timer's thread, and must not block. */
    Watch watch(int remotePort, Runnable onDeparture) {
        var watch = new Watch(remotePort, onDeparture);
        watches.add(watch);
        return watch;
    }

    /** Only requests that have lasted a whole sweep cost a look at the table. */
    private void sweep() {
        List<Watch> slow = watches.stream().filter(watch -> !watch.isNew).toList();
        watches.forEach(watch -> watch.isNew = false);
        Set<Integer> open = slow.isEmpty() ? Set.of() : openRemotePorts();
        // A table that lacks even the listener says nothing about its clients.
        if (open.contains(REMOTE_PORT_OF_LISTENER)) {
            for (Watch watch : slow) {
                watch.misses = open.contains(watch.remotePort) ? 0 : watch.misses + 1;
                if (watch.misses == MISSES_TO_GIVE_UP) {
                    watch.onDeparture.run();
                }
            }
        }
    }

    private Set<Integer> openRemotePorts() {
        var ports = new HashSet<Integer>();
        try {
            for (Path table : TABLES.stream().filter(Files::exists).toList()) {
                for (Matcher row = OPEN_SOCKET.matcher(Files.readString(table)); row.find(); ) {
                    if (Integer.parseInt(row.group(1), 16) == localPort) {
                        ports.add(Integer.parseInt(row.group(2), 16));
                    }
                }
            }
            return ports;
        } catch (IOException _) {
            return Set.of();
        }
    }
}
