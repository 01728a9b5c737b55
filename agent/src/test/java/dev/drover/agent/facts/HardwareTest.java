package dev.drover.agent.facts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.drover.agent.contract.Sandbox;
import dev.drover.proto.Facts;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HardwareTest {
  private Sandbox machine;

  @BeforeEach
  void makeMachine(@TempDir Path directory) throws IOException {
    machine = new Sandbox(directory);
  }

  @Test
  void processorsThatAreOnlineAreCountedByCoreAndSocket() throws IOException {
    addProcessor(0, "0,2", 0);
    addProcessor(1, "1", 0);
    addProcessor(2, "0,2", 0);
    addProcessor(10, "10", 1);
    machine.write("/sys/devices/system/cpu/cpu3/online", "0\n");
    machine.write("/sys/devices/system/cpu/cpufreq/boost", "1\n");
    machine.write("/proc/meminfo", "MemTotal:       24681188 kB\nMemFree:  1 kB\n");

    assertThat(new Hardware(new Readings(machine.host())).describe(Facts.newBuilder()).build())
        .isEqualTo(
            Facts.newBuilder()
                .setCpus(4)
                .setCores(3)
                .setSockets(2)
                .setMemory(25273536512L)
                .build());
  }

  @Test
  void disksHaveWhatUdevKnowsAndLoopsAndEmptyDrivesAreNone() throws IOException {
    addDisk("sda", "8:0", 2048);
    addDisk("vda", "254:0", 4);
    addDisk("vdb", "254:16", 8);
    addDisk("loop0", "7:0", 8);
    addDisk("sr0", "11:0", 0);
    machine.write(
        "/run/udev/data/b8:0",
        "E:ID_MODEL_ENC=x\nE:ID_MODEL=WD_Red\nE:ID_SERIAL=WD_Red_A1\nE:ID_SERIAL_SHORT=A1\n");
    machine.write("/run/udev/data/b254:0", "E:ID_SERIAL=data\n");

    assertThat(new Hardware(new Readings(machine.host())).disks())
        .containsExactly(
            entry("sda", disk(1 << 20, "WD_Red", "A1")),
            entry("vda", disk(2048, "", "data")),
            entry("vdb", disk(4096, "", "")));
  }

  private void addProcessor(int number, String siblings, int socket) throws IOException {
    String topology = "/sys/devices/system/cpu/cpu" + number + "/topology/";
    machine.write(topology + "thread_siblings_list", siblings + "\n");
    machine.write(topology + "physical_package_id", socket + "\n");
  }

  private void addDisk(String name, String device, long sectors) throws IOException {
    machine.write("/sys/block/" + name + "/dev", device + "\n");
    machine.write("/sys/block/" + name + "/size", sectors + "\n");
  }

  private static Facts.Disk disk(long size, String model, String serial) {
    return Facts.Disk.newBuilder().setSize(size).setModel(model).setSerial(serial).build();
  }
}
