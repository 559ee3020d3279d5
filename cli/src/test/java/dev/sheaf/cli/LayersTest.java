package dev.sheaf.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.sheaf.physical.pipeline.Exec;
import dev.sheaf.physical.runtime.PhysicalPlan;
import dev.sheaf.physical.spool.SpoolExec;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Holds the modules to their layers. It stands here because the command uses every module that ships. */
class LayersTest {
    /** The modules by their packages under {@code dev.sheaf}. Each may use only those of earlier rows. */
    private static final List<Set<String>> ROWS = List.of(
            Set.of("exec"),
            Set.of("storage"),
            Set.of("logical", "physical"),
            Set.of("optimizer"),
            Set.of("sql", "promql"),
            Set.of("datasource"),
            Set.of("catalog"),
            Set.of("streams"),
            Set.of("database"),
            Set.of("engine"),
            Set.of("substrait", "tpch", "iceberg", "delta", "xlsx", "server", "s3"),
            Set.of("cli", "benchmarks"));

    /** The public packages, which are not named after their modules. */
    private static final Map<String, String> MODULES =
            Map.of("", "engine", "jdbc", "engine", "error", "exec", "extension", "database");

    private static final String TEST_CLASSES =
            LayersTest.class.getProtectionDomain().getCodeSource().getLocation().getPath();
    private static final JavaClasses MAIN = new ClassFileImporter()
            .withImportOption(location -> !location.contains(TEST_CLASSES))
            .importPackages("dev.sheaf");

    /** The public API takes paths, and an entry point or a database's SQLite catalog has local files of its own. */
    @Test
    void aboveStorageLocationsAreText() {
        noClasses()
                .that()
                .resideOutsideOfPackages(
                        "dev.sheaf.storage",
                        "dev.sheaf",
                        "dev.sheaf.jdbc",
                        "dev.sheaf.cli..",
                        "dev.sheaf.tpch..",
                        "dev.sheaf.benchmarks..",
                        "dev.sheaf.server..",
                        "dev.sheaf.iceberg.folder")
                .and()
                .doNotHaveSimpleName("ServerLauncher")
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(Path.class, Files.class)
                .check(MAIN);
    }

    @Test
    void aModuleUsesOnlyEarlierRows() {
        var uses = new TreeSet<String>();
        var violations = new TreeSet<String>();
        for (JavaClass type : MAIN) {
            String user = moduleOf(type);
            type.getDirectDependenciesFromSelf().stream()
                    .map(dependency -> dependency.getTargetClass().getBaseComponentType())
                    .filter(target -> target.getName().startsWith("dev.sheaf.")
                            && !moduleOf(target).equals(user))
                    .forEach(target -> {
                        uses.add(user + " uses " + moduleOf(target));
                        if (rowOf(moduleOf(target)) >= rowOf(user)) {
                            violations.add(type.getName() + " uses " + target.getName());
                        }
                    });
        }
        assertThat(uses).as("other modules are seen").contains("storage uses exec", "substrait uses engine");
        assertThat(violations).isEmpty();
    }

    @Test
    void noStageOfPlanningUsesALaterOne() {
        noClasses()
                .that()
                .resideInAPackage("dev.sheaf.optimizer.*..")
                .and()
                .resideOutsideOfPackage("..optimizer.physical..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("..optimizer.physical..", "..physical.runtime..")
                .check(MAIN);
        noClasses()
                .that()
                .resideInAPackage("dev.sheaf.optimizer.*..")
                .and()
                .resideOutsideOfPackage("..optimizer.sharing..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("..optimizer.sharing..")
                .check(MAIN);
    }

    /** A plan that held a function could carry a way back into the planner. */
    @Test
    void aPhysicalPlanHoldsOnlyOperators() {
        assertThat(MAIN.get(PhysicalPlan.class).getFields())
                .flatExtracting(field -> field.getAllInvolvedRawTypes())
                .allMatch(type -> type.isEquivalentTo(List.class)
                        || type.isEquivalentTo(Exec.class)
                        || type.isEquivalentTo(SpoolExec.class));
    }

    private static String moduleOf(JavaClass type) {
        String[] names = type.getPackageName().split("\\.", -1);
        String top = names.length > 2 ? names[2] : "";
        return MODULES.getOrDefault(top, top);
    }

    private static int rowOf(String module) {
        return IntStream.range(0, ROWS.size())
                .filter(row -> ROWS.get(row).contains(module))
                .findFirst()
                .orElseThrow(() -> new AssertionError("The module \"" + module + "\" has no row"));
    }
}
