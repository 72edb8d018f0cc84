#include "common/devices/catalogue.h"

#include <strings.h>

_Static_assert((int)THING_KIND_COUNT <= (int)MAX_THING_KINDS, "blocks and the pool pack a kind into THING_KIND_BITS");

const ThingType *const thing_types[THING_KIND_COUNT] = {
    NULL,
#define THING_TYPE(constant, name) &name##_type,
#include "common/devices/types.def"
#undef THING_TYPE
};

const TypeTable thing_type_table = {thing_types, THING_KIND_COUNT};

bool thing_kind_find(const char *name, ThingKind *kind, Error *error) {
    for (*kind = THING_NONE + 1; *kind < THING_KIND_COUNT; ++*kind)
        if (!strcasecmp(name, thing_types[*kind]->name)) return true;
    Nearest nearest = {.typed = name};
    for (int i = THING_NONE + 1; i < THING_KIND_COUNT; i++) nearest_offer(&nearest, thing_types[i]->name);
    return failure_at_key(error, ERROR_BAD_REQUEST, "type", "unknown type \"%.80s\"%s", name, nearest_hint(&nearest));
}

ThingSpec thing_spec_default(ThingKind kind) {
    const ThingType *type = thing_types[kind];
    const Port sized = type_has_port(type, PORT_VESSEL) ? PORT_VESSEL : PORT_OWN;
    return (ThingSpec){
        .kind = kind, .type = type, .build_state = type->finished_state, .volume_l = type->ports[sized].volume_l};
}
