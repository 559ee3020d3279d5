package dev.sheaf.sql.bind;

import dev.sheaf.logical.catalog.QualifiedName;
import dev.sheaf.logical.plan.Expr;
import java.util.List;

/** The whole rows, in the table's types, that a plain {@code INSERT ... VALUES} adds. They hold no subquery. */
public record InsertedValues(QualifiedName table, List<List<Expr>> rows) {}
