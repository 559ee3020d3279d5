package dev.sheaf;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackages;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.Set;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;

/** Rules for the main code of this module and of all that it uses. */
class ArchitectureTest {
    private static final Set<String> PUBLIC_PACKAGES =
            Set.of("dev.sheaf", "dev.sheaf.error", "dev.sheaf.extension", "dev.sheaf.jdbc");
    private static final String TEST_CLASSES = ArchitectureTest.class
            .getProtectionDomain()
            .getCodeSource()
            .getLocation()
            .getPath();
    private static final JavaClasses MAIN = new ClassFileImporter()
            .withImportOption(location -> !location.contains(TEST_CLASSES))
            .importPackages("dev.sheaf");

    @Test
    void packagesHaveNoCycles() {
        slices().matching("dev.(**)").should().beFreeOfCycles().check(MAIN);
    }

    /** NullAway passes over a package that is not marked. */
    @Test
    void everyPackageIsNullMarked() {
        assertThat(MAIN.stream().map(JavaClass::getPackage).distinct())
                .filteredOn(each -> !each.isAnnotatedWith(NullMarked.class))
                .isEmpty();
    }

    @Test
    void thePublicApiShowsNoInternalType() {
        var shown = MAIN.stream()
                .filter(type -> PUBLIC_PACKAGES.contains(type.getPackageName()))
                .filter(type -> type.getModifiers().contains(JavaModifier.PUBLIC))
                .flatMap(type -> type.getMembers().stream())
                .filter(member -> member.getModifiers().contains(JavaModifier.PUBLIC))
                .flatMap(member -> member.getAllInvolvedRawTypes().stream())
                .map(JavaClass::getPackageName);
        assertThat(shown.filter(name -> name.startsWith("dev.sheaf")))
                .isNotEmpty()
                .isSubsetOf(PUBLIC_PACKAGES);
    }

    @Test
    void jdbcStandsOnThePublicApi() {
        noClasses()
                .that()
                .resideInAPackage("dev.sheaf.jdbc")
                .should()
                .dependOnClassesThat(resideInAPackage("dev.sheaf..")
                        .and(resideOutsideOfPackages(PUBLIC_PACKAGES.toArray(String[]::new))))
                .check(MAIN);
    }

    @Test
    void nothingWritesToTheApplicationsConsole() {
        noClasses()
                .should()
                .accessField(System.class, "out")
                .orShould()
                .accessField(System.class, "err")
                .check(MAIN);
    }
}
