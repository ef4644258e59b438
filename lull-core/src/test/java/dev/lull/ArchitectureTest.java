package dev.lull;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.assignableTo;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackages;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noFields;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.lull.internal.storage.StoredDocument;
import java.time.Instant;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final JavaClasses CORE =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.lull");

  /** The internal packages that each internal package may use. */
  private static final Map<String, String> ALLOWED_DEPENDENCIES =
      Map.of(
          "util", "",
          "schema", "util",
          "config", "util schema",
          "storage", "util schema",
          "execution", "util schema config storage",
          "jdbc", "util storage",
          "conversation", "util schema config storage execution",
          "run", "util schema config storage execution",
          "runtime", "util schema config storage execution",
          "client", "util schema config storage execution jdbc conversation run runtime");

  private static String[] getPackages(String names) {
    return Stream.of(names.strip().split(" "))
        .map(name -> "dev.lull.internal." + name + "..")
        .toArray(String[]::new);
  }

  @Test
  void restrictsDependenciesBetweenInternalPackages() {
    ALLOWED_DEPENDENCIES.forEach(
        (name, allowed) ->
            noClasses()
                .that()
                .resideInAnyPackage(getPackages(name))
                .should()
                .dependOnClassesThat(
                    resideInAPackage("dev.lull.internal..")
                        .and(resideOutsideOfPackages(getPackages(name + " " + allowed))))
                .check(CORE));
    noClasses()
        .that()
        .resideInAPackage("dev.lull.internal..")
        .should()
        .resideOutsideOfPackages(getPackages(String.join(" ", ALLOWED_DEPENDENCIES.keySet())))
        .check(CORE);
  }

  @Test
  void forbidsThreadsAndIoInStateMachines() {
    noClasses()
        .that()
        .resideInAnyPackage(getPackages("execution conversation run"))
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "java.util.concurrent..", "java.net..", "java.nio.file..", "org.slf4j..")
        .check(CORE);
  }

  @Test
  void forbidsSystemClockOutsideEnvironmentAndJdbc() {
    noClasses()
        .that()
        .resideOutsideOfPackages(getPackages("runtime.environment jdbc"))
        .should()
        .callMethod(System.class, "currentTimeMillis")
        .orShould()
        .callMethod(System.class, "nanoTime")
        .orShould()
        .callMethod(Instant.class, "now")
        .check(CORE);
  }

  @Test
  void forbidsPublicTypesExceptEnumsInStoredDocuments() {
    noFields()
        .that()
        .areNotStatic()
        .and()
        .areDeclaredInClassesThat()
        .areAnnotatedWith(StoredDocument.class)
        .should()
        .haveRawType(
            resideInAnyPackage("dev.lull", "dev.lull.view", "dev.lull.spi")
                .and(not(assignableTo(Enum.class))))
        .check(CORE);
  }

  @Test
  void forbidsJavaSqlOutsideJdbcPackage() {
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.lull.internal.jdbc..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("java.sql..")
        .check(CORE);
  }
}
