// Stationeers saves as world files.
#pragma once

#include "common/base/error.h"
#include "common/base/text.h"

#include <jansson.h>

// By its name alone: a folder, or a file that ends in .save, .zip, .xml or .xml.gz.
bool path_is_save(const char *path);

typedef struct {
    Text world;      // the world file
    json_t *report;  // as docs/import.md describes it
    uint64_t digest; // of the save itself, so it is the same in every release
} Import;

bool import_save(const char *path, Import *import, Error *error); // after a failure there is nothing to free
void import_free(Import *import);

// The file or folder that a save is known by, which for a world.xml is the folder that holds it. Free the result.
char *save_title_path(const char *path);
