// A JSON Schema (draft 7) for world files, for editors.
#pragma once

#include <jansson.h>

json_t *world_file_schema(void); // a new reference
