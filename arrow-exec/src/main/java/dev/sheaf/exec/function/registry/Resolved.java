package dev.sheaf.exec.function.registry;

import dev.sheaf.exec.function.Signature;

/** The overload that takes a call's arguments, once they are cast to the signature's parameters. */
public record Resolved<F>(F function, Signature signature) {}
