package dev.sheaf.exec.function.scalar;

import dev.sheaf.exec.function.Argument;
import dev.sheaf.exec.function.Signature;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** An overload's signatures: in words for the reference, and as a rule that gives null for arguments it refuses. */
public record Typing(String parameters, String result, Function<List<Argument>, @Nullable Signature> rule) {}
