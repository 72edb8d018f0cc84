// Holds a whole number from 0 up to its Mode.
#include "common/devices/device.h"

enum { HIGHEST_TOP = 999 };

typedef struct {
    int32_t top, setting;
} Dial;

static void written(World *world, Thing *thing, Field field, double before) {
    (void)world;
    (void)field;
    (void)before;
    Dial *dial = THING_STATE(Dial, thing);
    if (dial->setting > dial->top) dial->setting = dial->top;
}

static double read_ratio(const World *world, const Thing *thing, Field field) {
    (void)world;
    (void)field;
    const Dial *dial = THING_STATE(Dial, thing);
    return dial->top ? (double)dial->setting / dial->top : 0;
}

static const Member members[] = {
    WRITABLE_FIELD(Mode, Dial, top, 0, HIGHEST_TOP, .initial = HIGHEST_TOP),
    WRITABLE_FIELD(Setting, Dial, setting, 0, HIGHEST_TOP),
    COMPUTED_FIELD(Ratio, read_ratio),
    {0},
};

const ThingType dial_type = {
    DEVICE("dial", "StructureLogicDial"),
    STATE(Dial, members),
    .traits = TRAIT(LOGIC),
    .ports = {DATA_PORT},
    .written = written,
};
