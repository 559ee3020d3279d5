package dev.sheaf.sql;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.function.registry.FunctionRegistry;
import dev.sheaf.exec.time.TimeZone;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.logical.builder.Calls;
import dev.sheaf.logical.builder.PlanBuilder;
import dev.sheaf.logical.builder.RowScope;
import dev.sheaf.logical.builder.SessionZone;
import dev.sheaf.logical.catalog.Catalog;
import dev.sheaf.logical.catalog.QualifiedName;
import dev.sheaf.logical.catalog.Relation;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanRunner;
import dev.sheaf.logical.statement.Statement;
import dev.sheaf.sql.bind.GeneratedKeys;
import dev.sheaf.sql.bind.InsertedValues;
import dev.sheaf.sql.bind.LikelyLocations;
import dev.sheaf.sql.bind.Moment;
import dev.sheaf.sql.bind.StatementBinder;
import dev.sheaf.sql.parser.Syntax;
import java.time.Instant;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/** Turns parsed statements into logical ones. It reads the catalog, and never changes it. For one thread. */
public final class Binder {
    private final Catalog catalog;
    private final FunctionRegistry functions;
    private final Moment moment;
    private final PlanRunner runner;
    private final IdentityHashMap<Function<Binder, ?>, Object> made = new IdentityHashMap<>();
    private final Set<Relation.Built> openViews = new HashSet<>();

    /** {@code now} is the value of {@code now()} in every statement. */
    public Binder(Catalog catalog, FunctionRegistry functions, Instant now) {
        this(catalog, functions, new Moment(now, now, TimeZone.UTC));
    }

    public Binder(Catalog catalog, FunctionRegistry functions, Moment moment) {
        this(catalog, functions, moment, PlanRunner.NONE);
    }

    private Binder(Catalog catalog, FunctionRegistry functions, Moment moment, PlanRunner runner) {
        this.catalog = catalog;
        this.functions = functions;
        this.moment = moment;
        this.runner = runner;
    }

    public Statement bind(SqlStatement statement) {
        Syntax.requireStack(statement.syntax());
        catalog.expect(() -> LikelyLocations.of(statement.syntax(), catalog));
        Statement bound = inZone(() -> statements(statement.parameters()).bind(statement.syntax()));
        List<Object> keyColumns = statement.keyColumns();
        return keyColumns == null ? bound : GeneratedKeys.add(bound, keyColumns, catalog);
    }

    /** Binds only the rows of a plain {@code INSERT ... VALUES}. Null if it is any other statement. */
    @Nullable
    InsertedValues bindValues(SqlStatement statement) {
        Syntax.requireStack(statement.syntax());
        return inZone(() -> statements(statement.parameters()).values(statement.syntax()))
                .orElse(null);
    }

    /** Binds an expression over the row of a plan builder's operator. */
    public Expr bind(SqlExpression expression, RowScope row) {
        Syntax.requireStack(expression.syntax());
        return inZone(() -> statements(Map.of()).bind(expression.syntax(), row));
    }

    /** All of a table or a view. */
    public Plan table(QualifiedName name) {
        return inZone(() -> statements(Map.of()).table(name));
    }

    private StatementBinder statements(Map<Token, Scalar> parameters) {
        return new StatementBinder(catalog, this::planOf, runner, functions, moment, parameters);
    }

    /** Does work that builds expressions, in the session's time zone. */
    public <T> T inZone(Supplier<T> work) {
        return SessionZone.within(moment.zone(), work);
    }

    /** Follows a recipe once, so that all its uses under this binder hold the same shared subtrees. */
    public PlanBuilder build(Recipe recipe) {
        return once(recipe);
    }

    /** What this very {@code maker} gave when this binder first applied it. */
    @SuppressWarnings("unchecked") // Each entry was made by its key.
    public <T> T once(Function<Binder, T> maker) {
        T value = (T) made.get(maker);
        if (value == null) {
            value = inZone(() -> maker.apply(this));
            made.put(maker, value);
        }
        return value;
    }

    public Catalog catalog() {
        return catalog;
    }

    /** A binder of the same functions and the same moment, over other tables. */
    public Binder withCatalog(Catalog other) {
        return new Binder(other, functions, moment, runner);
    }

    /** A binder that can also bind a query whose plan depends on the data. */
    public Binder withRunner(PlanRunner other) {
        return new Binder(catalog, functions, moment, other);
    }

    private Plan planOf(String name, Relation.Built view) {
        if (!openViews.add(view)) {
            throw new SheafException(ErrorKind.INVALID, "The view \"" + name + "\" is cyclic: its frame reads it");
        }
        try {
            return build((Recipe) view).build();
        } finally {
            openViews.remove(view);
        }
    }

    public Calls calls() {
        return new Calls(functions);
    }
}
