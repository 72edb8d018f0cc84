// What each key of a world file takes, and what it is for, as JSON Schema.
#pragma once

#include <jansson.h>

// `owner` is the definition that has the key, such as "room" or "thing". Returns a new reference, or NULL for a key
// that the table lacks.
json_t *key_shape(const char *owner, const char *key);

json_t *plain_definitions(void); // those that come from no table: "name", "coord" and so on
json_t *reference_to(const char *definition);
