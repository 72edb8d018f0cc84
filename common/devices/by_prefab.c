#include "common/devices/by_prefab.h"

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

// A stand-in's own prefab is none of the game's.
static const char *own_prefab(ThingKind kind) {
    return thing_types[kind]->traits & TRAIT(STAND_IN) ? NULL : thing_types[kind]->prefab;
}

ThingKind thing_kind_of_prefab(const char *name) {
    for (ThingKind kind = THING_NONE + 1; kind < THING_KIND_COUNT; kind++)
        if (own_prefab(kind) && strcasecmp(name, own_prefab(kind)) == 0) return kind;
    const PrefabInfo *prefab = prefab_info_find(name);
    if (!prefab) return THING_NONE;
    for (size_t i = 0; i < COUNT_OF(simulated); i++)
        if (fnmatch(simulated[i].pattern, prefab->name, 0) == 0) return simulated[i].kind;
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

bool thing_spec_for_prefab(const char *name, ThingSpec *spec, Error *error) {
    const ThingKind kind = thing_kind_of_prefab(name);
    if (kind == THING_NONE) return refuse_unknown(name, error);
    *spec = thing_spec_default(kind);
    if (own_prefab(kind) && strcasecmp(name, own_prefab(kind)) == 0) return true;
    const PrefabInfo *prefab = prefab_info_find(name);
    const PrefabInfo *usual = prefab_info_find(spec->type->prefab);
    spec->prefab = prefab->name;
    if (spec->volume_l > 0 && prefab->volume_l > 0) spec->volume_l = prefab->volume_l;
    if (usual || spec->type->needs_prefab) spec->extra_draw_w = prefab->draw_w - (usual ? usual->draw_w : 0);
    return true;
}
