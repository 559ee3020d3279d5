package dev.sheaf.logical.plan;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.type.Scalar;
import java.util.List;

/** Runs a query for a front end that needs its rows to go on, as PIVOT does to know its columns. */
@FunctionalInterface
public interface PlanRunner {
    /** For a query that is bound once and kept, so that nothing may be taken from the data of the moment. */
    PlanRunner NONE = _ -> {
        throw new SheafException(
                ErrorKind.UNSUPPORTED,
                "A PIVOT without a list of values, a histogram table or a LIMIT with a subquery is not supported here");
    };

    /** All rows of a plan of one root. They are outside the memory budget, so the plan must bound their number. */
    List<List<Scalar>> rows(Plan plan);
}
