package dev.drover.agent.handler.file;

import dev.drover.agent.handler.OwnedFiles;
import dev.drover.agent.handler.Value;
import dev.drover.agent.host.Host;
import dev.drover.common.resource.NodePaths;
import dev.drover.proto.ArchiveResource;
import dev.drover.proto.Presence;
import java.util.List;

/** An archive, which the controller has unpacked into a tree. */
public final class ArchiveHandler extends PathHandler<ArchiveResource> {
  public ArchiveHandler(Host host) {
    super(host);
  }

  @Override
  public List<Place> observe(ArchiveResource archive) {
    String path = NodePaths.normalize(archive.getName());
    if (archive.getState() == Presence.PRESENCE_ABSENT) {
      return absentEntries(path, archive.getTree());
    }
    List<Place> places = parents(path);
    places.add(directory(path, OwnedFiles.DIRECTORY));
    Value ownership = owned(Value.ABSENT, archive.getOwner(), archive.getGroup());
    places.addAll(entries(path, archive.getTree(), ownership));
    return places;
  }
}
