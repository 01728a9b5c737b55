package dev.drover.compatibility;

import java.io.IOException;
import org.junit.jupiter.api.Test;

class SchemaRecorder {
  @Test
  void record() throws IOException {
    Frozen.underWay().record(Schema.FILE, Schema.ofToday());
  }
}
