package dev.lull.server;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.lull.Query;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final JavaClasses NON_CORE_CLASSES =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .withImportOption(location -> !location.contains("-tests.jar"))
          .importPackages("dev.lull.connectors", "dev.lull.micrometer", "dev.lull.server");

  @Test
  void usesOnlyPublicTypesAndUtilitiesOfCore() {
    noClasses()
        .should()
        .dependOnClassesThat(
            resideInAPackage("dev.lull.internal..")
                .and(resideOutsideOfPackage("dev.lull.internal.util")))
        .check(NON_CORE_CLASSES);
  }

  /** {@code ApiRequest.createQuery} applies the token's scope. */
  @Test
  void createsNoUnscopedQueryInRoutes() {
    noClasses()
        .that()
        .resideInAPackage("dev.lull.server..")
        .and()
        .resideOutsideOfPackage("dev.lull.server.http.support")
        .should()
        .callMethod(Query.class, "all")
        .check(NON_CORE_CLASSES);
  }

  @Test
  void hasNoPackageCycles() {
    slices().matching("dev.lull.connectors.(**)").should().beFreeOfCycles().check(NON_CORE_CLASSES);
    slices().matching("dev.lull.server.(*)..").should().beFreeOfCycles().check(NON_CORE_CLASSES);
  }
}
