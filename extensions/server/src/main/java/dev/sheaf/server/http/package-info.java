/** The HTTP listener, which authenticates and bounds requests, and hands them to routes. */
@NullMarked
package dev.sheaf.server.http;

import org.jspecify.annotations.NullMarked;
