package dev.drover.controller;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.ArchConfiguration;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static JavaClasses product;

  @BeforeAll
  static void importProduct() {
    ArchConfiguration.get().setResolveMissingDependenciesFromClassPath(false);
    product =
        new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .withImportOption(location -> !location.contains("-tests.jar!"))
            .importPackages("dev.drover.agent", "dev.drover.common", "dev.drover.controller");
  }

  @Test
  void packagesFormNoCycles() {
    slices().matching("dev.drover.(**)").should().beFreeOfCycles().check(product);
  }

  @Test
  void theControllerKnowsNothingOfTheAgent() {
    noClasses()
        .that()
        .resideInAPackage("dev.drover.controller..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("dev.drover.agent..")
        .check(product);
  }

  @Test
  void theAgentUsesOnlyItsFewLibraries() {
    classes()
        .that()
        .resideInAPackage("dev.drover.agent..")
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage(
            "dev.drover.agent..",
            "dev.drover.common..",
            "dev.drover.proto..",
            "java..",
            "com.google..",
            "com.sun.jna..",
            "org.jspecify..",
            "picocli..")
        .check(product);
  }

  @Test
  void packagesAreNamedBySubject() {
    noClasses().should().resideInAnyPackage("..util..", "..impl..").check(product);
  }
}
