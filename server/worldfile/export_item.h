// What the sections of an export share.
#pragma once

#include "common/cli/yaml_writer.h"
#include "server/worldfile/saved_record.h"

typedef struct {
    World *world;
    World *built; // what the ordinary keys alone give; NULL while they are first being written
    IdMap by_serial;
    YamlWriter yaml;
    Arena arena; // cleared after each item
} Export;

// The members in which a record of the world differs from its counterpart in `built`.
Collection export_saved(Export *export, RecordKind kind, uint32_t index, uint32_t built_index);

Value export_amounts(Export *export, const double moles[SPECIES_COUNT]);
Value export_gas(Export *export, const double moles[SPECIES_COUNT], double energy_j);

// Adds `gas` to the item, and its exact totals to `saved`. Returns false, and adds nothing, for vacuum.
bool export_contents(Export *export, AtmosphereId id, Collection *item, Collection *saved);

void export_item(Export *export, Collection *item, const Collection *saved);
