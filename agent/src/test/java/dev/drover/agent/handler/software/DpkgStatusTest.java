package dev.drover.agent.handler.software;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.agent.handler.software.Transaction.Install;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DpkgStatusTest {
  private static final String STATUS =
      """
      Package: libc6
      Status: install ok installed
      Architecture: i386
      Version: 2.36-9

      Package: mawk
      Status: hold ok triggers-pending
      Architecture: amd64
      Version: 1:1.3.4-3
      Provides: awk, nawk (= 1.0)
      Description: a tool
       Package: quoted
       .

      Package: removed
      Status: deinstall ok config-files
      Architecture: all
      Version: 1
      Provides: gone

      Package: unfinished
      Status: install ok half-configured
      Architecture: all
      Version: 1

      Package: dpkg
      Status: install ok installed
      Architecture: amd64
      Version: 1.21.22""";

  @ParameterizedTest
  @CsvSource({
    "dpkg,, true",
    "mawk,, true",
    "mawk:amd64,, true",
    "mawk, 1:1.3.4-3, true",
    "mawk, 1:1.3.*, true",
    "mawk, 1:1.3, false",
    "nawk,, true",
    "nawk, 1:1.3.4-3, false",
    "libc6:i386,, true",
    "libc6,, false",
    "quoted,, false",
    "removed,, false",
    "gone,, false",
    "unfinished,, false"
  })
  void aPackageCountsOnlyWhenConfiguredAndOfTheRightArchitectureAndVersion(
      String name, String version, boolean satisfied) {
    Inventory inventory = DpkgStatus.parse(STATUS.lines().iterator()).inventory();

    assertThat(inventory.satisfies(new Install(name, Optional.ofNullable(version))))
        .isEqualTo(satisfied);
  }

  @ParameterizedTest
  @CsvSource({
    "mawk, mawk",
    "mawk:amd64, mawk",
    "unfinished:all, unfinished",
    "libc6:i386, libc6:i386"
  })
  void onlyAForeignArchitectureStaysInAShortName(String name, String shortName) {
    assertThat(DpkgStatus.parse(STATUS.lines().iterator()).shortName(name)).isEqualTo(shortName);
  }
}
