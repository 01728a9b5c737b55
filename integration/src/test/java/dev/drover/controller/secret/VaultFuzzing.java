package dev.drover.controller.secret;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.common.Failure;
import dev.drover.controller.template.Templates;
import dev.drover.fuzz.FuzzTarget;
import dev.drover.fuzz.Input;
import dev.drover.proto.InputRecord;
import java.nio.file.Path;

final class VaultFuzzing {
  private static final byte[] PASSWORD = "fuzz".getBytes(UTF_8);
  private static final String PLAIN = "a secret";

  private VaultFuzzing() {}

  /** A vault that opens holds what the seed's did: no edit passes its signature. */
  @FuzzTarget(name = "vault", refusals = Failure.class)
  static void vault(Input input) {
    assertThat(Vault.decrypt(input.text(), PASSWORD)).asString(UTF_8).isEqualTo(PLAIN);
  }

  /** Each variable that is listed has a value, which a template can take. */
  @FuzzTarget(name = "vault-file", refusals = Failure.class)
  static void vaultFile(Input input) {
    VaultFile file = new VaultFile(Path.of("vault.yml"), input.text(), VaultPasswords.NONE);
    for (String key : file.keys()) {
      InputRecord.Answer.Builder value = file.value(key);
      if (value.getTyped()) {
        assertThat(Templates.typed(value.getSecret())).isNotNull();
      }
    }
  }
}
