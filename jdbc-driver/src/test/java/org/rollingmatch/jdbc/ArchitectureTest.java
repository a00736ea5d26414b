package org.rollingmatch.jdbc;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The arrows between the modules, as docs/architecture.md draws them. */
class ArchitectureTest {
  private static final String BASE = "org.rollingmatch.";
  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
          .withImportOption(
              location -> !location.contains("/testkit/") && !location.contains("/grammar/"))
          .importPackages("org.rollingmatch");

  @ParameterizedTest
  @CsvSource({
    "core, java.. org.jspecify.. com.google.errorprone..",
    "h2, java.. org.jspecify.. org.rollingmatch.core.. org.h2.."
  })
  void needsNothingBut(String module, String allowed) {
    classes()
        .that()
        .resideInAPackage(BASE + module + "..")
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage((allowed + " " + BASE + module + "..").split(" "))
        .check(PRODUCT);
  }

  @ParameterizedTest
  @CsvSource({
    "calcite.., org.rollingmatch.h2.. org.rollingmatch.files.. org.rollingmatch.jdbc.. org.h2..",
    "files.., org.rollingmatch.calcite.. org.rollingmatch.jdbc.. org.apache.calcite..",
    "h2, org.h2.engine.. org.h2.command.. org.h2.table.. org.h2.value..",
    "jdbc.., org.apache.calcite..",
    "jdbc.rewrite, org.h2.. org.rollingmatch.h2.. org.rollingmatch.files.. org.rollingmatch.jdbc"
  })
  void neverUses(String packages, String forbidden) {
    noClasses()
        .that()
        .resideInAPackage(BASE + packages)
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(forbidden.split(" "))
        .check(PRODUCT);
  }
}
