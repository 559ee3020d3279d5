package dev.sheaf.database.frame;

import dev.sheaf.database.ClientContext;
import dev.sheaf.database.Query;
import dev.sheaf.datasource.format.Guess;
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

    /** Whether it was checked against the first rows of a large file, so that making it reads no more than those. */
    private boolean isGuessed;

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
        this.checked = check();
    }

    /** A mistake under guessed types may be none. */
    private PlanBuilder check() {
        var guess = new Guess();
        try {
            PlanBuilder plan = database.bind(guess, binder -> takeStep(binder, input -> input.checked));
            isGuessed |= guess.table() != null;
            return plan;
        } catch (SheafException e) {
            if (!isGuessed && guess.table() == null) {
                throw e;
            }
        }
        PlanBuilder plan = database.bind(binder -> takeStep(binder, Frame::checked));
        isGuessed = false;
        return plan;
    }

    private PlanBuilder takeStep(Binder binder, Function<Frame, PlanBuilder> plans) {
        isDeep = DeepStack.isLarge();
        return step.apply(new Assembly(binder, input -> plans.apply(take(input))));
    }

    public ClientContext database() {
        return database;
    }

    /** The plan as it was when the frame was made, or as it is now if its types were guessed then. */
    public PlanBuilder checked() {
        return isGuessed ? database.bind(binder -> binder.build(this)) : checked;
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

    private Frame take(Frame input) {
        if (input.database != database) {
            throw new SheafException(ErrorKind.INVALID, "Frames of different sessions cannot be combined");
        }
        input.requireStack();
        height = Math.max(height, PlanDepth.reach(input.height + 1));
        isGuessed |= input.isGuessed;
        return input;
    }

    private void requireStack() {
        if (isDeep) {
            DeepStack.requireLarge();
        }
    }
}
