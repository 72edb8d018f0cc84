// Stationeers saves as world files.
#pragma once

#include "common/base/error.h"
#include "common/base/text.h"

// By its name alone: a folder, or a file that ends in .save, .zip, .xml or .xml.gz.
bool path_is_save(const char *path);

// Appends the world file that the save at `path` becomes.
bool import_world_text(const char *path, Text *text, Error *error);

// The file or folder that a save is known by, which for a world.xml is the folder that holds it. Free the result.
char *save_title_path(const char *path);
