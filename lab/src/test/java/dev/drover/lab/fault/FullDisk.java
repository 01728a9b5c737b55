package dev.drover.lab.fault;

/** A small filesystem, as scripts for whichever machine is to have it. */
public record FullDisk(String folder) {
  public String mount() {
    return "mkdir -p %s; mount -t tmpfs -o size=32m,mode=700 disk %s".formatted(folder, folder);
  }

  public String fillBut(int freeKib) {
    return "cat /dev/zero >%s || truncate -s -%dK %s".formatted(filler(), freeKib, filler());
  }

  public String filler() {
    return folder + "/filler";
  }
}
