// A robotic arm's dock. While its arm is Down, the passive vent that it stands over is stopped.
#include "common/devices/vent.h"

static void spawned(World *world, Thing *dock, const ThingSpec *spec) {
    (void)world;
    (void)spec;
    dock->mode = ARM_UP;
}

const ThingType arm_dock_type = {
    .name = "arm_dock",
    .prefab = "StructureLarreDockAtmos",
    .keys = KEY_VENT | KEY_ROCKET,
    .fields = (const FieldRule[]){{FIELD_ArmState, WRITE_WHOLE, ARM_UP, ARM_ANIMATING_UP}, {0}},
    .spawned = spawned,
};
