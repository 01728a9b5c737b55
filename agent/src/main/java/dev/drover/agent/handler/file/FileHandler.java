package dev.drover.agent.handler.file;

import dev.drover.agent.handler.OwnedFiles;
import dev.drover.agent.handler.Value;
import dev.drover.agent.host.Host;
import dev.drover.common.resource.NodePaths;
import dev.drover.proto.FileResource;
import dev.drover.proto.Presence;
import java.util.List;

/** A file with its content, a symbolic link, or only the mode and owners of a file. */
public final class FileHandler extends PathHandler<FileResource> {
  public FileHandler(Host host) {
    super(host);
  }

  @Override
  public List<Place> observe(FileResource file) {
    String path = NodePaths.normalize(file.getName());
    if (file.getState() == Presence.PRESENCE_ABSENT) {
      return List.of(whole(path, Value.ABSENT));
    }
    List<Place> places = parents(path);
    if (file.hasLink()) {
      places.add(
          whole(path, owned(OwnedFiles.link(file.getLink()), file.getOwner(), file.getGroup())));
    } else if (file.hasData()) {
      Place place = whole(path, withAttributes(OwnedFiles.file(file.getData()), file));
      places.add(stays(file) && !place.actual().isAbsent() ? asItIs(place, file) : place);
    } else {
      String target = host.resolve(path);
      Value actual = OwnedFiles.observeAttributes(host, target);
      places.add(
          new Place(Part.ATTRIBUTES, "", target, actual, withAttributes(OwnedFiles.FILE, file)));
    }
    return places;
  }

  @Override
  String validator(FileResource file) {
    return file.getValidate();
  }

  @Override
  boolean stays(FileResource file) {
    return file.hasData() && file.hasOverwrite() && !file.getOverwrite();
  }

  /** The same place, with no say in what it holds. */
  private Place asItIs(Place place, FileResource file) {
    Value wanted =
        place.actual().satisfies(OwnedFiles.LINK)
            ? OwnedFiles.LINK
            : withAttributes(OwnedFiles.FILE, file);
    return new Place(place.part(), place.item(), place.path(), place.actual(), wanted);
  }

  private Place whole(String path, Value wanted) {
    return new Place(Part.FILE, "", path, OwnedFiles.observe(host, path), wanted);
  }

  private Value withAttributes(Value value, FileResource file) {
    Value owned = owned(value, file.getOwner(), file.getGroup());
    return file.hasMode() ? owned.with(OwnedFiles.MODE, OwnedFiles.mode(file.getMode())) : owned;
  }
}
