#include "common/devices/arm_dock.h"

#include "common/devices/catalogue.h"
#include "common/devices/device.h"
#include "common/devices/vent.h"
#include "common/things/own_keys.h"

enum { ARM_UP = 1, ARM_DOWN, ARM_ANIMATING_DOWN, ARM_ANIMATING_UP };

typedef struct {
    int32_t arm_state;
    ThingRef vent;
} ArmDock;

bool type_is_arm_dock(const ThingType *type) { return type == &arm_dock_type; }
bool arm_dock_is_down(const Thing *dock) { return THING_STATE(ArmDock, dock)->arm_state == ARM_DOWN; }

static bool is_passive_vent(const ThingType *type) { return type == &passive_vent_type; }

// The vent refers back to its dock.
static bool read_vent(const KeyReading *reading, const Member *member, const Value *value) {
    ThingRef found;
    if (!read_thing_reference(reading, member, value, "vent", "not a passive_vent", &found)) return false;
    if (!found.serial) return true;
    const Things *things = &reading->world->things;
    Thing *vent = thing_of(things, found);
    if (thing_of(things, vent_of(vent)->arm_dock))
        return failure_at_key(reading->error, ERROR_BAD_REQUEST, "vent", "\"%s\" already has an arm dock",
                              value->string);
    if (!reading->thing) return true;
    THING_STATE(ArmDock, reading->thing)->vent = found;
    vent_of(vent)->arm_dock = thing_ref(reading->thing);
    thing_changed(reading->world, vent);
    return true;
}

static const MemberHooks vent_hooks = {.read_key = read_vent};

static const Member members[] = {
    WRITABLE_FIELD(ArmState, ArmDock, arm_state, ARM_UP, ARM_ANIMATING_UP, .initial = ARM_UP),
    KEY_MEMBER("vent", ArmDock, vent, .accepts = is_passive_vent, .hooks = &vent_hooks),
    {0},
};

const ThingType arm_dock_type = {.name = "arm_dock", .prefab = "StructureLarreDockAtmos", STATE(ArmDock, members)};
