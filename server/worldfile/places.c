// The sections that lay out the world before its things: rock, rooms, cells, networks and rockets.
#include "common/build/build.h"
#include "server/worldfile/loader.h"

#include <float.h>

enum { MAX_ROCKET_SPEED = 1000000 };

static const char *const solid_key_names[] = {"from", "to"};
const KeyList solid_keys = {solid_key_names, COUNT_OF(solid_key_names)};

bool load_solid(Loader *loader, Value *item) {
    enum { FROM, TO };
    const Value *found[COUNT_OF(solid_key_names)];
    Error *error = loader->error;
    Coord from = {0}, to = {0};
    return read_keys(item, "a solid", solid_key_names, COUNT_OF(solid_key_names), found, error) &&
           require_key(found[FROM], item, "a solid", "from", error) &&
           require_key(found[TO], item, "a solid", "to", error) && read_coord(found[FROM], "from", &from, error) &&
           read_coord(found[TO], "to", &to, error) &&
           (build_solid(&loader->builder, from, to, error) || error_locate(error, item));
}

static bool read_room_cells(Loader *loader, const Value *list, RoomSpec *room) {
    if (list->kind != VALUE_LIST || !list->count)
        return wrong_value(loader->error, list, "cells", "a list of cells, as [[x, y, z], ...]");
    Coord *cells = arena_allocate(&loader->item_arena, list->count * sizeof *cells);
    for (uint32_t i = 0; i < list->count; i++)
        if (!read_coord(&list->items[i], "each of cells", &cells[i], loader->error)) return false;
    room->cells = cells;
    room->cell_count = list->count;
    return true;
}

static const char *const room_key_names[] = {"name", "from", "to", "cells", "gas", "walls"};
const KeyList room_keys = {room_key_names, COUNT_OF(room_key_names)};

bool load_room(Loader *loader, Value *item) {
    enum { NAME, FROM, TO, CELLS, GAS, WALLS };
    const Value *found[COUNT_OF(room_key_names)];
    Error *error = loader->error;
    RoomSpec room = {.walls = true};
    if (!read_keys(item, "a room", room_key_names, COUNT_OF(room_key_names), found, error) ||
        !require_key(found[NAME], item, "a room", "name", error))
        return false;
    if (found[CELLS] ? found[FROM] || found[TO] : !found[FROM] || !found[TO])
        return failure_at(error, item, ERROR_BAD_REQUEST, "a room needs either \"from\" and \"to\", or \"cells\"");
    return read_name(found[NAME], "name", &room.name, error) && read_coord(found[FROM], "from", &room.from, error) &&
           read_coord(found[TO], "to", &room.to, error) &&
           (!found[CELLS] || read_room_cells(loader, found[CELLS], &room)) &&
           read_gas(found[GAS], "gas", &room.gas, error) && read_boolean(found[WALLS], "walls", &room.walls, error) &&
           (build_room(&loader->builder, &room, error) || error_locate(error, item));
}

static const char *const cell_key_names[] = {"at", "volume", "gas"};
const KeyList cell_keys = {cell_key_names, COUNT_OF(cell_key_names)};

bool load_cell(Loader *loader, Value *item) {
    enum { AT, VOLUME, GAS };
    const Value *found[COUNT_OF(cell_key_names)];
    Error *error = loader->error;
    Coord at = {0};
    double volume_l = CELL_VOLUME_L;
    GasSpec gas;
    return read_keys(item, "a cell", cell_key_names, COUNT_OF(cell_key_names), found, error) &&
           require_key(found[AT], item, "a cell", "at", error) && read_coord(found[AT], "at", &at, error) &&
           read_quantity(found[VOLUME], "volume", UNIT_VOLUME, MIN_CELL_VOLUME_L, CELL_VOLUME_L, &volume_l, error) &&
           read_gas(found[GAS], "gas", &gas, error) &&
           (build_cell(&loader->builder, at, volume_l, found[GAS] ? &gas : NULL, error) || error_locate(error, item));
}

static bool read_own_name(const Value *found, const Value *item, const char *what, const char **name, Error *error) {
    return require_key(found, item, what, "name", error) && read_name(found, "name", name, error);
}

static const char *const pipe_key_names[] = {"name", "volume", "gas", "liquid"};
const KeyList pipe_keys = {pipe_key_names, COUNT_OF(pipe_key_names)};

bool load_pipe(Loader *loader, Value *item) {
    enum { NAME, VOLUME, GAS, LIQUID };
    const Value *found[COUNT_OF(pipe_key_names)];
    Error *error = loader->error;
    const char *name = NULL;
    double volume_l = 0;
    GasSpec gas = {0};
    bool is_for_liquid = false;
    const bool is_built =
        read_keys(item, "a pipe network", pipe_key_names, COUNT_OF(pipe_key_names), found, error) &&
        read_own_name(found[NAME], item, "a pipe network", &name, error) &&
        read_quantity(found[VOLUME], "volume", UNIT_VOLUME, 0, MAX_VOLUME_L, &volume_l, error) &&
        read_gas(found[GAS], "gas", &gas, error) && read_boolean(found[LIQUID], "liquid", &is_for_liquid, error) &&
        (build_pipe_network(&loader->builder, name, volume_l, &gas, error) || error_locate(error, item));
    if (is_built && is_for_liquid) build_mark_for_liquid(&loader->builder);
    if (is_built && found[LIQUID] && !is_for_liquid)
        id_map_put(&loader->gas_only_pipes, loader->world->pipes.count - 1, 0);
    return is_built;
}

static bool read_cable_fault(const Value *value, CableFault *fault, Error *error) {
    if (!value) return true;
    *fault = value_is_word(value, "fuse") ? CABLE_FUSE_BLOWN : CABLE_BURNT;
    return value_is_word(value, "fuse") || value_is_word(value, "cable") ||
           wrong_value(error, value, "broken", "fuse or cable");
}

static const char *const cable_key_names[] = {"name", "supply", "rating", "fuse", "broken"};
const KeyList cable_keys = {cable_key_names, COUNT_OF(cable_key_names)};

bool load_cable(Loader *loader, Value *item) {
    enum { NAME, SUPPLY, RATING, FUSE, BROKEN };
    const Value *found[COUNT_OF(cable_key_names)];
    Error *error = loader->error;
    CableSpec spec = {.supply_w = DEFAULT_SUPPLY_W};
    return read_keys(item, "a cable network", cable_key_names, COUNT_OF(cable_key_names), found, error) &&
           read_own_name(found[NAME], item, "a cable network", &spec.name, error) &&
           read_quantity(found[SUPPLY], "supply", UNIT_POWER, 0, DBL_MAX, &spec.supply_w, error) &&
           read_quantity(found[RATING], "rating", UNIT_POWER, 1, DBL_MAX, &spec.rating_w, error) &&
           read_quantity(found[FUSE], "fuse", UNIT_POWER, 1, DBL_MAX, &spec.fuse_w, error) &&
           read_cable_fault(found[BROKEN], &spec.fault, error) &&
           (build_cable_network(&loader->builder, &spec, error) || error_locate(error, item));
}

static bool read_rocket_state(const Value *value, RocketState *state, Error *error) {
    if (!value) return true;
    double number = 0;
    if (!read_field_value(value, FIELD_State, &number, error)) return false;
    for (*state = ROCKET_ON_LAUNCH_MOUNT; *state <= ROCKET_LANDING; ++*state)
        if (number == (double)*state) return true;
    return wrong_value(error, value, "state", "OnLaunchMount, Launching, InSpace or Landing");
}

static const char *const rocket_key_names[] = {"name", "state", "speed", "altitude"};
const KeyList rocket_keys = {rocket_key_names, COUNT_OF(rocket_key_names)};

bool load_rocket(Loader *loader, Value *item) {
    enum { NAME, STATE, SPEED, ALTITUDE };
    const Value *found[COUNT_OF(rocket_key_names)];
    Error *error = loader->error;
    const char *name = NULL;
    RocketState state = ROCKET_ON_LAUNCH_MOUNT;
    int64_t speed = 1, altitude = 0;
    const bool is_built =
        read_keys(item, "a rocket", rocket_key_names, COUNT_OF(rocket_key_names), found, error) &&
        read_own_name(found[NAME], item, "a rocket", &name, error) && read_rocket_state(found[STATE], &state, error) &&
        read_whole(found[SPEED], "speed", 1, MAX_ROCKET_SPEED, &speed, error) &&
        read_whole(found[ALTITUDE], "altitude", 0, MAX_COORDINATE + SPACE_HEIGHT, &altitude, error) &&
        (build_rocket(&loader->builder, name, state, (int32_t)speed, error) || error_locate(error, item));
    if (is_built) build_raise_rocket(&loader->builder, (int32_t)altitude);
    return is_built;
}
