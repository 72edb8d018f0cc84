#include "common/devices/by_prefab.h"

#include "common/thermo/pipe_damage.h"

#include <fnmatch.h>
#include <strings.h>

static const struct {
    ThingKind kind;
    const char *pattern;
} simulated[] = {
#define SIMULATES(constant, pattern) {THING_##constant, pattern},
#include "common/devices/simulated.def"
#undef SIMULATES
};

typedef struct {
    const char *pattern;
    ThingKind kind;
    bool is_known_name; // a match is one of the game's prefabs, even if the table of prefabs lacks it
    double max_pressure_kpa;
} StructureRow;

static const StructureRow structures[] = {
#define NO_STRUCTURE(name) {.pattern = (name)},
#define GRATING(name) {.pattern = (name)},
#define CHECKED(name, family, type, state) {name, THING_##type, true, 0},
#define LIKELY(name, family, type, state) {name, THING_##type, false, 0},
#define REINFORCED(name, type, state) {name, THING_##type, true, REINFORCED_LIMIT_KPA},
#define GATE(name, cells) {name, THING_AIRLOCK, false, 0},
#include "common/devices/structures.def"
    {.pattern = "*"},
};

static const StructureRow *structure_row(const char *name) {
    const PrefabInfo *prefab = prefab_info_find(name); // the patterns need the game's own letter case
    const StructureRow *row = structures;
    while (fnmatch(row->pattern, prefab ? prefab->name : name, 0) != 0) row++;
    return row;
}

// A stand-in's own prefab is none of the game's.
static const char *own_prefab(ThingKind kind) {
    return thing_types[kind]->traits & TRAIT(STAND_IN) ? NULL : thing_types[kind]->prefab;
}

ThingKind thing_kind_of_prefab(const char *name) {
    for (ThingKind kind = THING_NONE + 1; kind < THING_KIND_COUNT; kind++)
        if (own_prefab(kind) && strcasecmp(name, own_prefab(kind)) == 0) return kind;
    const PrefabInfo *prefab = prefab_info_find(name);
    if (!prefab) return structure_row(name)->is_known_name ? structure_row(name)->kind : THING_NONE;
    for (size_t i = 0; i < COUNT_OF(simulated); i++)
        if (fnmatch(simulated[i].pattern, prefab->name, 0) == 0) return simulated[i].kind;
    if (structure_row(name)->kind != THING_NONE) return structure_row(name)->kind;
    return prefab->flags & PREFAB_POWERED ? THING_STAND_IN : THING_PASSIVE_STAND_IN;
}

static bool refuse_unknown(const char *name, Error *error) {
    Text prefixed = {0};
    text_printf(&prefixed, "%s%.80s", strncasecmp(name, "Struct", strlen("Struct")) == 0 ? "" : "Structure", name);
    Nearest nearest = {.typed = prefixed.items};
    for (uint32_t i = 0; i < prefab_count; i++) nearest_offer(&nearest, prefab_table[i].name);
    for (ThingKind kind = THING_NONE + 1; kind < THING_KIND_COUNT; kind++)
        if (own_prefab(kind)) nearest_offer(&nearest, own_prefab(kind));
    error_set(error, ERROR_BAD_REQUEST, "prefab", "unknown prefab \"%.80s\"%s", name,
              nearest.best ? nearest_hint(&nearest) : "; with `type: generic`, any name will do");
    list_free(&prefixed);
    return false;
}

// Its draw and its limit of pressure.
static void take_figures(ThingSpec *spec) {
    const ThingType *type = spec->type;
    const PrefabInfo *prefab = prefab_info_find(spec->prefab);
    const PrefabInfo *usual = prefab_info_find(type->prefab);
    if (type_is_structure(type)) spec->fitting.max_pressure_kpa = structure_row(spec->prefab)->max_pressure_kpa;
    if (!prefab) return;
    if (type->traits & TRAIT(TANK) && prefab->flags & PREFAB_LIQUID) spec->fitting.max_pressure_kpa = LIQUID_LIMIT_KPA;
    if (usual || type->needs_prefab) spec->extra_draw_w = prefab->draw_w - (usual ? usual->draw_w : 0);
}

static void take_volume(ThingSpec *spec) {
    const PrefabInfo *prefab = prefab_info_find(spec->prefab);
    if (prefab && spec->volume_l > 0 && prefab->volume_l > 0) spec->volume_l = prefab->volume_l;
}

bool thing_spec_for_prefab(const char *name, ThingSpec *spec, Error *error) {
    const ThingKind kind = thing_kind_of_prefab(name);
    if (kind == THING_NONE) return refuse_unknown(name, error);
    *spec = thing_spec_default(kind);
    if (own_prefab(kind) && strcasecmp(name, own_prefab(kind)) == 0) return true;
    const PrefabInfo *prefab = prefab_info_find(name);
    spec->prefab = prefab ? prefab->name : name;
    take_figures(spec);
    take_volume(spec);
    return true;
}

ThingSpec thing_spec_for_type(ThingKind kind, const char *prefab) {
    ThingSpec spec = thing_spec_default(kind);
    spec.prefab = prefab;
    if (!prefab || thing_kind_of_prefab(prefab) != kind) return spec;
    take_figures(&spec);
    // Files of 0.1.0 name such prefabs, and count on the type's volume for their pressures.
    if (!(spec.type->traits & (TRAIT(PIPE) | TRAIT(TANK) | TRAIT(VENT)))) take_volume(&spec);
    return spec;
}
