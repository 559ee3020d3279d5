package dev.sheaf.engine.frame;

import dev.sheaf.engine.Database;
import dev.sheaf.engine.Query;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.logical.builder.PlanBuilder;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.sql.Binder;
import dev.sheaf.sql.Recipe;
import java.util.function.Function;

/**
 * One step of a DataFrame, such as a filter, on the frames before it. The step is taken once when the frame is made,
 * over the plans that those frames had when they were made, to find its mistakes. Each execution takes it again, once,
 * over that moment's tables.
 */
public final class Frame implements Query, Recipe {
    private final Database database;
    private final Function<Assembly, PlanBuilder> step;
    private final PlanBuilder checked;

    public Frame(Database database, Function<Assembly, PlanBuilder> step) {
        this.database = database;
        this.step = step;
        this.checked = database.bind(binder -> step.apply(new Assembly(binder, input -> own(input).checked)));
    }

    public Database database() {
        return database;
    }

    /** The plan as it was when the frame was made. */
    public PlanBuilder checked() {
        return checked;
    }

    @Override
    public PlanBuilder apply(Binder binder) {
        return step.apply(new Assembly(binder, binder::build));
    }

    @Override
    public Plan bind(Binder binder) {
        return binder.build(this).build();
    }

    private Frame own(Frame input) {
        if (input.database != database) {
            throw new SheafException(ErrorKind.INVALID, "Frames of different sessions cannot be combined");
        }
        return input;
    }
}
