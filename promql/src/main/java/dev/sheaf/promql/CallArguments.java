package dev.sheaf.promql;

import dev.sheaf.promql.kernel.Steps;
import dev.sheaf.promql.syntax.PromqlErrors;
import dev.sheaf.promql.syntax.PromqlTree;

/** The arguments of a function or an aggregation. Asking for one binds it and checks its type, so ask only once. */
record CallArguments(PromqlTree.Application call, PromqlBinder binder, Steps steps) {
    static final int UNLIMITED = Integer.MAX_VALUE;

    String name() {
        return call.name();
    }

    int count() {
        return call.arguments().size();
    }

    CallArguments expect(int count) {
        return expect(count, count);
    }

    CallArguments expect(int least, int most) {
        if (count() < least || count() > most) {
            String wanted =
                    least == most ? "" + least : most == UNLIMITED ? "at least " + least : least + " or " + most;
            throw PromqlErrors.invalid(
                    name() + " takes " + wanted + (most == 1 ? " argument" : " arguments") + ", not " + count());
        }
        return this;
    }

    PromqlTree syntax(int index) {
        return call.arguments().get(index);
    }

    InstantVector everyStep() {
        return binder.everyStep(steps);
    }

    InstantVector vector(int index) {
        return get(index, InstantVector.class);
    }

    RangeVector range(int index) {
        return get(index, RangeVector.class);
    }

    StepScalar scalar(int index) {
        return get(index, StepScalar.class);
    }

    String text(int index) {
        return get(index, BoundValue.Text.class).value();
    }

    String labelName(int index) {
        String name = text(index);
        if (name.isEmpty()) {
            throw PromqlErrors.invalid("a label's name in " + name() + " cannot be empty");
        }
        return name;
    }

    /** The name of the label that the function writes. */
    String targetLabel(int index) {
        String name = labelName(index);
        binder.makesLabel(name);
        return name;
    }

    private <T extends BoundValue> T get(int index, Class<T> type) {
        return binder.bind(syntax(index), steps).as(type, "argument " + (index + 1) + " of " + name());
    }
}
