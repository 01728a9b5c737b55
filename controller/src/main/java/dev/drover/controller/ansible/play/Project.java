package dev.drover.controller.ansible.play;

import dev.drover.controller.ansible.draft.Assets;
import dev.drover.controller.ansible.draft.Draft;
import dev.drover.controller.ansible.inventory.Inventory;
import dev.drover.controller.ansible.source.ProjectFiles;
import dev.drover.controller.ansible.variable.Definitions;
import dev.drover.controller.ansible.variable.Meanings;
import dev.drover.controller.ansible.variable.Preview;

/** What all the plays of one import share. */
public record Project(
    ProjectFiles files,
    Inventory inventory,
    Definitions definitions,
    Meanings meanings,
    Preview preview,
    Draft draft,
    Assets assets) {}
