package dev.sheaf.exec.function;

import dev.sheaf.exec.type.DataType;
import java.util.List;

/** The types that a call's arguments must be cast to, and the type that it then returns. */
public record Signature(List<DataType> parameters, DataType result) {}
