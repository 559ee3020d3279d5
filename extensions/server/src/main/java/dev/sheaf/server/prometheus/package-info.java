/** Prometheus's HTTP API and remote write, on ordinary sessions. What a client sends reaches SQL only as parameters. */
@NullMarked
package dev.sheaf.server.prometheus;

import org.jspecify.annotations.NullMarked;
