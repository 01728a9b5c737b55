package dev.drover.controller.state;

import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import com.google.protobuf.Parser;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;

/** A compressed message. Those of one node repeat themselves a lot, and a fleet has many. */
public record Deflated(ByteString bytes) {
  public static Deflated of(Message message) {
    ByteString.Output deflated = ByteString.newOutput();
    Deflater deflater = new Deflater(Deflater.BEST_SPEED);
    try (OutputStream out = new DeflaterOutputStream(deflated, deflater)) {
      out.write(message.toByteArray());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      deflater.end();
    }
    return new Deflated(deflated.toByteString());
  }

  public <M extends Message> M inflate(Parser<M> parser) {
    try (InputStream in = new InflaterInputStream(bytes.newInput())) {
      return parser.parseFrom(in.readAllBytes());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
