package dev.sheaf.database.frame;

import dev.sheaf.database.ClientContext;
import dev.sheaf.database.Query;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.limit.DeepStack;
import dev.sheaf.logical.builder.PlanBuilder;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanDepth;
import dev.sheaf.sql.Binder;
import dev.sheaf.sql.Recipe;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One step of a DataFrame, such as a filter, on the frames before it. The step is taken once when the frame is made,
 * over the plans that those frames had when they were made, to find its mistakes. Each execution takes it again, once,
 * over that moment's tables.
 */
public final class Frame implements Query, Recipe {
    private final ClientContext database;
    private final Function<Assembly, PlanBuilder> step;
    private final PlanBuilder checked;
    private final @Nullable String text;

    /** The most steps between this frame and a table, its own included. */
    private int height = 1;

    /** Whether it took a large stack to make, as every walk of its plan then does. */
    private boolean isDeep;

    /** The first step of a frame. */
    public static Frame of(ClientContext database, Query query) {
        return new Frame(database, assembly -> PlanBuilder.of(query.bind(assembly.binder())), query.text());
    }

    public Frame(ClientContext database, Function<Assembly, PlanBuilder> step) {
        this(database, step, null);
    }

    private Frame(ClientContext database, Function<Assembly, PlanBuilder> step, @Nullable String text) {
        this.text = text;
        this.database = database;
        this.step = step;
        this.checked = database.bind(binder -> {
            isDeep = DeepStack.isLarge();
            return step.apply(new Assembly(binder, this::take));
        });
    }

    public ClientContext database() {
        return database;
    }

    /** The plan as it was when the frame was made. */
    public PlanBuilder checked() {
        return checked;
    }

    @Override
    public PlanBuilder apply(Binder binder) {
        requireStack();
        return step.apply(new Assembly(binder, binder::build));
    }

    @Override
    public Plan bind(Binder binder) {
        return binder.build(this).build();
    }

    @Override
    public @Nullable String text() {
        return text;
    }

    private PlanBuilder take(Frame input) {
        if (input.database != database) {
            throw new SheafException(ErrorKind.INVALID, "Frames of different sessions cannot be combined");
        }
        input.requireStack();
        height = Math.max(height, PlanDepth.reach(input.height + 1));
        return input.checked;
    }

    private void requireStack() {
        if (isDeep) {
            DeepStack.requireLarge();
        }
    }
}
