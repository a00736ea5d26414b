package org.rollingmatch.jdbc;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaCall.Predicates.target;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.properties.HasName.Predicates.nameMatching;
import static com.tngtech.archunit.core.domain.properties.HasOwner.Predicates.With.owner;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.rollingmatch.core.rule.Ties;
import org.rollingmatch.core.scan.ComputedColumn;
import org.rollingmatch.core.scan.MatchCursor;

/**
 * The arrows between the modules and between their packages, as docs/architecture.md draws them.
 */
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
    "h2, org.h2.engine.. org.h2.command.. org.h2.table..",
    "jdbc.., org.apache.calcite..",
    "jdbc.syntax, org.h2.. org.rollingmatch.h2.. org.rollingmatch.files..",
    "jdbc.bind, org.h2.. org.rollingmatch.h2.. org.rollingmatch.files..",
    "jdbc.rewrite, org.h2.. org.rollingmatch.h2.. org.rollingmatch.files..",
    "jdbc.backend, org.h2.. org.rollingmatch.h2.. org.rollingmatch.files..",
    "jdbc.server, org.h2.. org.rollingmatch.h2.. org.rollingmatch.jdbc.embedded",
    "jdbc.server.postgresql, org.h2.. org.rollingmatch.h2.. org.rollingmatch.jdbc.server.h2",
    "files.csv, org.rollingmatch.files.cell.type org.rollingmatch.files.cell.table",
    "files.xlsx, org.rollingmatch.files.cell.type org.rollingmatch.files.csv",
    "files.sas, org.rollingmatch.files.cell.. org.rollingmatch.files.csv",
    "files.parquet, org.rollingmatch.files.cell.. org.rollingmatch.files.sas",
    "files.table, org.rollingmatch.files.cell.. org.rollingmatch.files.csv"
        + " org.rollingmatch.files.sas"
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

  /** Each list has every package of its module. A dot stands for the module's own. */
  @ParameterizedTest
  @CsvSource({
    "core, . type plan memory row rule window scan store packed columnar parts operator sql"
        + " function bind",
    "h2, internal type lookup match function table .",
    "files, engine column folder cell cell.type cell.table export csv xlsx sas parquet json source"
        + " table .",
    "calcite, syntax source runtime rel host .",
    "jdbc, syntax bind rewrite backend embedded folder server server.h2 server.postgresql ."
  })
  void eachPackageUsesOnlyThoseBeforeIt(String module, String order) {
    List<String> packages =
        Stream.of(order.split(" "))
            .map(name -> BASE + module + (name.equals(".") ? "" : "." + name))
            .toList();
    classes()
        .that()
        .resideInAPackage(BASE + module + "..")
        .should()
        .resideInAnyPackage(packages.toArray(String[]::new))
        .check(PRODUCT);
    for (int i = 0; i + 1 < packages.size(); i++) {
      noClasses()
          .that()
          .resideInAPackage(packages.get(i))
          .should()
          .dependOnClassesThat()
          .resideInAnyPackage(packages.subList(i + 1, packages.size()).toArray(String[]::new))
          .check(PRODUCT);
    }
  }

  @Test
  void noPackageHasMoreThan25Files() {
    Map<String, Long> files =
        PRODUCT.stream()
            .filter(
                type -> type.isTopLevelClass() && !type.getSimpleName().startsWith("Forwarding"))
            .collect(groupingBy(JavaClass::getPackageName, counting()));
    assertThat(files)
        .allSatisfy((name, count) -> assertThat(count).as(name).isLessThanOrEqualTo(25));
  }

  @Test
  void onlyTheCoreSeesItsScans() {
    noClasses()
        .that()
        .resideOutsideOfPackage(BASE + "core..")
        .should()
        .dependOnClassesThat(
            resideInAnyPackage(
                    BASE + "core.rule",
                    BASE + "core.window",
                    BASE + "core.scan",
                    BASE + "core.columnar",
                    BASE + "core.parts")
                .and(not(belongToAnyOf(MatchCursor.class, ComputedColumn.class, Ties.class))))
        .check(PRODUCT);
  }

  /** Calcite and PostgreSQL's driver are looked into by packages that cannot see H2. */
  @Test
  void onePackageHoldsAllReflectionOnH2() {
    noClasses()
        .that()
        .resideOutsideOfPackages(
            BASE + "h2.internal", BASE + "calcite..", BASE + "jdbc.server.postgresql")
        .should()
        .callMethodWhere(
            target(nameMatching("get(Declared)?(Field|Method|Constructor)s?|privateLookupIn"))
                .and(target(owner(resideInAnyPackage("java.lang", "java.lang.invoke")))))
        .check(PRODUCT);
  }
}
