package example;

import static dev.sheaf.Expressions.col;
import static dev.sheaf.Expressions.count;

import dev.sheaf.DataFrame;
import dev.sheaf.Result;
import dev.sheaf.Row;
import dev.sheaf.Session;
import dev.sheaf.Sheaf;
import java.nio.file.Path;

/** Prints the three most frequent values of a column of a Parquet file. */
public final class LargestGroups {
    private LargestGroups() {}

    public static void main(String[] arguments) {
        if (arguments.length != 2) {
            System.err.println("Usage: largest-groups FILE.parquet COLUMN");
            System.exit(2);
        }
        try (Session session = Sheaf.open()) {
            session.register("input", Path.of(arguments[0]));
            DataFrame largest = session.table("input")
                    .groupBy(col(arguments[1]))
                    .aggregate(count().as("frequency"))
                    .sort(col("frequency").desc())
                    .limit(3);
            try (Result result = largest.execute()) {
                for (Row row : result.rows()) {
                    System.out.println(row.getString(0) + "," + row.getLong("frequency"));
                }
            }
        }
    }
}
