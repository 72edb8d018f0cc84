#include "server/import/recipes.h"

#include "common/devices/by_prefab.h"

#include <fnmatch.h>

// clang-format off
#define ROW(name, its_family, type, ...) {.pattern = (name), FAMILY_##its_family, THING_##type, __VA_ARGS__}
#define CHECKED(name, family, type, state) ROW(name, family, type, state, .is_checked = true),
#define LIKELY(name, family, type, state)  ROW(name, family, type, state),
#define REINFORCED(name, type, state)      ROW(name, PANEL, type, state, .max_pressure_kpa = REINFORCED_LIMIT_KPA),
#define GATE(name, cells)                  ROW(name, DOOR, AIRLOCK, 0, .reach = (cells)),
#define DEVICE(name, type)                 ROW(name, DEVICE, type, 0)
#define OTHER(name, family)                ROW(name, family, NONE, 0)
#define NO_STRUCTURE(name)                 OTHER(name, IGNORED),
#define GRATING(name)                      OTHER(name, GRATING),

const Recipe unknown_door = ROW("", DOOR, DOOR, 1);

static const Recipe recipes[] = {
    OTHER("ItemGasFilter*", FILTER),
    OTHER("Item*", IGNORED),

    // Copies that mods mirror or resize. Turbo and liquid kinds follow other rules.
    OTHER("*Turbo*", IGNORED),
    OTHER("*Liquid*Regulator*", IGNORED),
    OTHER("*Filtration*Liquid*", IGNORED),
    DEVICE("*PassiveVent*", PASSIVE_VENT),
    DEVICE("*Cowl*", PASSIVE_VENT),
    DEVICE("*ActiveVent*", ACTIVE_VENT),
    DEVICE("*VolumePump*", VOLUME_PUMP),
    DEVICE("*BackPressureRegulator*", BACK_PRESSURE_REGULATOR),
    DEVICE("*PressureRegulator*", PRESSURE_REGULATOR),
    DEVICE("*DigitalValve*", DIGITAL_VALVE),
    DEVICE("*GasMixer*", GAS_MIXER),
    DEVICE("StructureFiltration*", FILTRATION),
    DEVICE("*TankSmall*", TANK),
    DEVICE("*TankBig*", TANK),
    DEVICE("*PipeAnaly*", PIPE_ANALYZER),
    DEVICE("*GasSensor*", GAS_SENSOR),
    DEVICE("*CircuitHousing*", IC_HOUSING),

#include "common/devices/structures.def"

    OTHER("*", UNKNOWN),
};
// clang-format on

const Recipe *recipe_for(const char *name) {
    size_t row = 0;
    while (row + 1 < COUNT_OF(recipes) && fnmatch(recipes[row].pattern, name, 0) != 0) row++;
    return &recipes[row];
}
