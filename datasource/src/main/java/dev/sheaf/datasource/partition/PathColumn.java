package dev.sheaf.datasource.partition;

import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.Scalar;
import java.util.List;

/** A column with one value for each file of a table. */
record PathColumn(Field field, List<Scalar> values) {}
