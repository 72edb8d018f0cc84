// Reading what users wrote. Each reader checks one Value, and its error carries that value's position.
// `what` is the key or parameter, for the message.
//
// World files and command lines cannot tell 7 from "7", so a string serves wherever a number or a boolean does.
#pragma once

#include "common/base/arena.h"
#include "common/base/coord.h"
#include "common/base/error.h"
#include "common/base/value.h"

// Gives `error` the position of `value`; or, if the error names a key that the map `value` has, of that key's value.
// Returns false.
bool error_locate(Error *error, const Value *value);

#define failure_at(error, value, code, ...) (error_set(error, code, 0, __VA_ARGS__), error_locate(error, value), false)

// "`what` must be `wanted`, not ...", quoting the value.
void error_wrong_value(Error *error, const Value *value, const char *what, const char *wanted);
#define wrong_value(error, value, what, wanted) (error_wrong_value(error, value, what, wanted), false)

Value value_of_text(const char *text); // borrows it
Value value_copy(const Value *value, Arena *arena);
bool value_is_word(const Value *value, const char *word);     // in any letter case
const Value *value_member(const Value *map, const char *key); // NULL if absent, or if `map` is no map

// The keys of one sort of map, for its reader and for the schema.
typedef struct {
    const char *const *names;
    size_t count;
} KeyList;
#define KEY_LIST(array) ((KeyList){array, COUNT_OF(array)})

// Sorts a map's values into `found`, by their keys' places in `keys`; those not given are NULL.
// Refuses an unknown key, with the nearest known one, and a key given twice. `what` is such as "a room".
bool read_keys(const Value *map, const char *what, const char *const *keys, size_t count, const Value **found,
               Error *error);
bool key_find(const Value *key, const char *what, const char *const *keys, size_t count, size_t *index, Error *error);

#define repeated_key(error, key) failure_at(error, key, ERROR_BAD_REQUEST, "\"%s\" is given twice", (key)->string)

// Fails unless `found`, the value of `key` in `map`, is there.
#define require_key(found, map, what, key, error)                                                                      \
    ((found) != NULL || failure_at(error, map, ERROR_BAD_REQUEST, "%s needs \"%s\"", what, key))

// Letters, digits, _ and -, up to MAX_NAME_BYTES.
bool name_is_valid(const char *name);

bool scan_boolean(const char *text, bool *boolean); // true, yes, on; false, no, off; in any letter case

// The readers below leave their result alone when `value` is NULL, so that it can hold the default.
bool read_whole(const Value *value, const char *what, int64_t least, int64_t most, int64_t *whole, Error *error);
bool read_boolean(const Value *value, const char *what, bool *boolean, Error *error);
bool read_text(const Value *value, const char *what, size_t most_bytes, const char **text, Error *error);
bool read_name(const Value *value, const char *what, const char **name, Error *error);
bool read_coord(const Value *value, const char *what, Coord *at, Error *error);
